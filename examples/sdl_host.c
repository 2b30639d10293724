// Adds Scaphe's shadows to a renderer: see start_shadows and draw_shadows. With a file's name, it
// saves one frame there as a BMP, and ends.
#include "toy_renderer.h"

#include <SDL.h>
#include <scaphe/scaphe_gl.h>

typedef struct shadows {
    scaphe_gl *module;
    scaphe_gl_scene *casters;
    scaphe_error error;
} shadows;

static bool start_shadows(shadows *self, const toy_renderer *toy) {
    scaphe_gl_mesh mesh = {.vertices = {toy->vertex_buffer},
                           .vertex_count = VERTEX_COUNT,
                           .indices = {toy->index_buffer, .type = SCAPHE_GL_UINT16},
                           .triangle_count = TRIANGLE_COUNT,
                           .moving = true};
    scaphe_gl_loader load = (scaphe_gl_loader)SDL_GL_GetProcAddress;
    return !scaphe_gl_create(load, &self->module, &self->error) &&
           !scaphe_gl_scene_create(self->module, &mesh, 1, &self->casters, &self->error);
}

static bool draw_shadows(shadows *self, const toy_renderer *toy) {
    scaphe_gl_frame frame = {.depth_texture = toy->depth_texture,
                             .light = {SCAPHE_SUN, {toy->sun[0], toy->sun[1], toy->sun[2]}},
                             .light_radius = 1.5,
                             .antialias = true};
    memcpy(frame.camera.view_from_world, toy->view, sizeof toy->view);
    memcpy(frame.camera.clip_from_view, toy->projection, sizeof toy->projection);
    return !scaphe_gl_draw_mask(self->module, self->casters, &frame, toy->mask_texture,
                                &self->error);
}

static bool save_frame(const toy_renderer *toy, const char *path) {
    SDL_Surface *picture =
        SDL_CreateRGBSurfaceWithFormat(0, toy->width, toy->height, 32, SDL_PIXELFORMAT_RGBA32);
    if (!picture) {
        return false;
    }
    Uint8 *bytes = picture->pixels;
    int dark = 0, count = toy->width * toy->height;
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RED, GL_UNSIGNED_BYTE, bytes);
    for (int i = 0; i < count; i++) {
        dark += bytes[i] < 128;
    }
    for (int y = 0; y < toy->height; y++) {
        glReadPixels(0, toy->height - 1 - y, toy->width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     bytes + y * picture->pitch);
    }
    bool saved = SDL_SaveBMP(picture, path) == 0;
    SDL_FreeSurface(picture);
    return saved && printf("%d%% of the picture is in shadow\n", 100 * dark / count) > 0;
}

static bool run(SDL_Window *window, shadows *self, const char *path) {
    toy_renderer toy;
    toy_create(&toy);
    if (!start_shadows(self, &toy)) {
        return false;
    }
    while (!SDL_QuitRequested()) {
        int width, height;
        SDL_GL_GetDrawableSize(window, &width, &height);
        toy_draw_depth(&toy, width, height, path ? 0 : (float)SDL_GetTicks() / 1000);
        if (!draw_shadows(self, &toy)) {
            return false;
        }
        toy_shade(&toy);
        if (path) {
            return save_frame(&toy, path);
        }
        SDL_GL_SwapWindow(window);
        SDL_FlushEvents(SDL_QUIT + 1, SDL_LASTEVENT);
    }
    return true;
}

int main(int argument_count, char **arguments) {
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_Window *window =
        SDL_CreateWindow("Scaphe in SDL", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, 960,
                         600, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    SDL_GLContext context = window ? SDL_GL_CreateContext(window) : NULL;
    shadows self = {0};
    bool done = context && run(window, &self, argument_count > 1 ? arguments[1] : NULL);
    if (!done) {
        fprintf(stderr, "%s\n", self.error.status ? self.error.message : SDL_GetError());
    }
    scaphe_gl_scene_destroy(self.casters);
    scaphe_gl_destroy(self.module);
    SDL_GL_DeleteContext(context);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return !done;
}
