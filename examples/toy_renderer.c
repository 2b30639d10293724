#include "toy_renderer.h"

static const char vertex_source[] = "#version 430 core\n"
                                    "layout(location = 0) in vec3 position;\n"
                                    "layout(location = 0) uniform mat4 view;\n"
                                    "layout(location = 1) uniform mat4 projection;\n"
                                    "out vec3 world;\n"
                                    "void main() {\n"
                                    "    world = position;\n"
                                    "    gl_Position = projection * (view * vec4(position, 1));\n"
                                    "}\n";

static const char fragment_source[] =
    "#version 430 core\n"
    "layout(location = 2) uniform vec3 sun;\n"
    "layout(binding = 0) uniform sampler2D mask;\n"
    "in vec3 world;\n"
    "out vec4 colour;\n"
    "void main() {\n"
    "    vec3 normal = normalize(cross(dFdx(world), dFdy(world)));\n"
    "    float light = texelFetch(mask, ivec2(gl_FragCoord.xy), 0).r;\n"
    "    light *= max(dot(normal, normalize(sun)), 0);\n"
    "    vec3 paint = world.y > 0 ? vec3(0.8, 0.25, 0.1) : vec3(0.75);\n"
    "    colour = vec4(sqrt(paint * (vec3(0.16, 0.19, 0.25) + light)), 1);\n"
    "}\n";

static void add_stage(GLuint program, GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static void pose(const toy_renderer *toy, float time) {
    vec3 vertices[VERTEX_COUNT] = {{-6, 0, -6}, {-6, 0, 6}, {6, 0, -6}, {6, 0, 6}};
    for (int i = 4; i < VERTEX_COUNT; i++) {
        int step = (i - 4) / 2;
        float along = (float)step / RIBBON_STEPS, angle = 20 * along + time;
        float radius = 1.5F - along + 0.15F * sinf(9 * along - 2 * time);
        float height = 2.6F * along * along + 0.35F * (float)(i % 2);
        glm_vec3_copy((vec3){radius * cosf(angle), height, radius * sinf(angle)}, vertices[i]);
    }
    glBindBuffer(GL_ARRAY_BUFFER, toy->vertex_buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof vertices, vertices, GL_STREAM_DRAW);
}

void toy_create(toy_renderer *toy) {
    *toy = (toy_renderer){.program = glCreateProgram(), .sun = {-0.8F, 1, 0.35F}};
    add_stage(toy->program, GL_VERTEX_SHADER, vertex_source);
    add_stage(toy->program, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(toy->program);
    glm_lookat((vec3){1, 4, 6}, (vec3){0.7F, 0.8F, 0}, GLM_YUP, toy->view);

    GLushort indices[TRIANGLE_COUNT][3];
    for (int i = 0; i < TRIANGLE_COUNT; i++) {
        for (int corner = 0; corner < 3; corner++) {
            indices[i][corner] = (GLushort)(i + corner + (i < 2 ? 0 : 2)); // two strips
        }
    }
    glGenFramebuffers(1, &toy->framebuffer);
    glGenBuffers(1, &toy->vertex_buffer);
    glGenBuffers(1, &toy->index_buffer);
    glGenVertexArrays(1, &toy->vertex_array);
    glBindVertexArray(toy->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, toy->index_buffer);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
    pose(toy, 0);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glEnable(GL_DEPTH_TEST);
    glClearColor(0.6F, 0.7F, 0.85F, 1);
}

static void renew_texture(const toy_renderer *toy, GLuint *texture, GLenum format) {
    glDeleteTextures(1, texture);
    glGenTextures(1, texture);
    glBindTexture(GL_TEXTURE_2D, *texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, toy->width, toy->height);
}

static void draw(const toy_renderer *toy, GLuint framebuffer) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, toy->width, toy->height);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glUseProgram(toy->program);
    glUniformMatrix4fv(0, 1, GL_FALSE, toy->view[0]);
    glUniformMatrix4fv(1, 1, GL_FALSE, toy->projection[0]);
    glUniform3fv(2, 1, toy->sun);
    glDrawElements(GL_TRIANGLES, 3 * TRIANGLE_COUNT, GL_UNSIGNED_SHORT, NULL);
}

void toy_draw_depth(toy_renderer *toy, int width, int height, float time) {
    if (width != toy->width || height != toy->height) {
        toy->width = width;
        toy->height = height;
        renew_texture(toy, &toy->depth_texture, GL_DEPTH_COMPONENT24);
        renew_texture(toy, &toy->mask_texture, GL_R8);
        glBindFramebuffer(GL_FRAMEBUFFER, toy->framebuffer);
        glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, toy->depth_texture, 0);
        glm_perspective(glm_rad(40), (float)width / (float)height, 0.5F, 50, toy->projection);
    }
    pose(toy, time);
    draw(toy, toy->framebuffer);
}

void toy_shade(const toy_renderer *toy) {
    draw(toy, 0);
}
