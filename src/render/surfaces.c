// Draws the meshes: solid ones into the surface textures, and see-through ones over the picture.
#include "render/shaders/constants.h"
#include "render/state.h"

#include "glass.frag.h"
#include "surface.frag.h"
#include "surface.vert.h"

#include <string.h>

typedef struct sorted_mesh {
    double distance;
    const drawn_mesh *mesh;
} sorted_mesh;

static float brightest(const float colour[3]) {
    return fmaxf(colour[0], fmaxf(colour[1], colour[2]));
}

// One colour serves for both reflection and glow, so they are mixed by their strengths.
static void send_material(const scene_material *material, bool is_floor, bool see_through) {
    float glow = brightest(material->emission);
    float colour[4] = {[3] = material->opacity};
    for (int i = 0; i < 3; i++) {
        colour[i] = (material->base_colour[i] + material->emission[i]) / (1 + glow);
    }
    double level = glow > 0 ? glow / BRIGHTEST_GLOW : brightest(material->specular);
    long code = lroundf(unit_share(material->roughness) * CODE_STEPS) |
                lroundf(sqrtf(unit_share(level)) * CODE_STEPS) << CODE_LEVEL_SHIFT |
                (glow > 0 ? CODE_GLOWS : 0) | (is_floor ? CODE_FLOOR : 0);
    glUniform4fv(UNIFORM_COLOUR, 1, colour);
    if (!see_through) {
        glUniform1i(UNIFORM_CODE, (GLint)code);
    }
}

static scaphe_status bind_texture(frame_job *job, GLuint unit, const scene_texture *source,
                                  const scene_material *material) {
    if (!source) {
        return SCAPHE_OK;
    }
    texture_cache *cache = &job->painter->textures;
    GLuint name = 0;
    glActiveTexture(GL_TEXTURE0 + unit);
    scaphe_status status = find_texture(cache, source, &name, job->error);
    glBindTexture(GL_TEXTURE_2D, name);
    glBindSampler(unit, find_sampler(cache, material, unit == 1));
    return status;
}

static bool is_outside(vec3d point, vec3d low, vec3d high) {
    return point.x < low.x || point.y < low.y || point.z < low.z || point.x > high.x ||
           point.y > high.y || point.z > high.z;
}

// All that casts a shadow is drawn from both sides, but a live frame spares those that are hidden.
static void choose_sides(const frame_job *job, const drawn_mesh *mesh,
                         const scene_material *material) {
    bool one_sided = material->glass ? material->one_sided && mesh->source.placement_count <= 1
                                     : job->live && mesh->solid && !job->in_mirror &&
                                           is_outside(job->seen.eye, mesh->low, mesh->high);
    bool mirrored = mesh->placements && is_mirroring(mesh->placements);
    (one_sided ? glEnable : glDisable)(GL_CULL_FACE);
    glFrontFace(job->in_mirror != mirrored ? GL_CW : GL_CCW);
    (job->in_mirror ? glEnable : glDisable)(GL_CLIP_DISTANCE0);
}

static scaphe_status draw_with(frame_job *job, const drawn_mesh *mesh, const char *fragment,
                               const scene_material *material) {
    const scene_mesh *source = &mesh->source;
    bool is_floor = source->positions == job->painter->floor_corners;
    bool shaded = !job->mask_only;
    const scene_texture *colours = shaded ? material->colour_texture : NULL;
    char defines[192];
    snprintf(defines, sizeof defines, "%s%s%s%s%s%s%s%s", projection_define(job),
             shaded ? "" : "#define MASK_ONLY\n", mesh->placements ? "#define PLACED\n" : "",
             shaded && source->normals ? "#define SMOOTH\n" : "",
             shaded && source->colours ? "#define COLOURED\n" : "",
             colours ? "#define TEXTURED\n" : "",
             material->cutout_texture ? "#define CUT_OUT\n" : "",
             job->in_mirror ? "#define CLIPPED\n" : "");
    scaphe_status status =
        use_program(&job->painter->programs, surface_vert, fragment, defines, job->error);
    if (!status) {
        status = bind_texture(job, 0, colours, material);
    }
    if (!status) {
        status = bind_texture(job, 1, material->cutout_texture, material);
    }
    if (!status) {
        if (shaded) {
            send_material(material, is_floor, fragment == glass_frag);
        }
        if (material->cutout_texture) {
            glUniform1f(UNIFORM_CUTOFF, material->cutoff > 0 ? material->cutoff : 0.5F);
        }
        choose_sides(job, mesh, material);

        // Among surfaces in one plane, the floor loses, and the mirror or a blue copy wins.
        bool wins = mesh == mirror_mesh(job->painter) || material != &source->material;
        float lead = wins ? 1.0F : -(float)is_floor;
        (lead != 0 ? glEnable : glDisable)(GL_POLYGON_OFFSET_FILL);
        glPolygonOffset(0.1F * lead, 256 * lead);
        draw_mesh(mesh);
    }
    return status;
}

static void end_meshes(const frame_job *job) {
    glDisable(GL_CLIP_DISTANCE0);
    glDisable(GL_CULL_FACE);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glBindSampler(0, 0);
    glBindSampler(1, 0);
    glActiveTexture(GL_TEXTURE0);
    glBindVertexArray(job->painter->no_vertices);
}

static int compare_distances(const void *one, const void *other) {
    const sorted_mesh *a = one;
    const sorted_mesh *b = other;
    if (a->distance != b->distance) {
        return a->distance < b->distance ? -1 : 1;
    }
    return (a->mesh > b->mesh) - (a->mesh < b->mesh);
}

// Solid meshes go from near to far, which spares shading what is hidden; glass, the other way. A
// mesh's farthest corner puts walls and floors after what stands within them.
static scaphe_status draw_sorted(frame_job *job, bool glass, const char *fragment) {
    const model *shapes = &job->painter->direct.shapes;
    sorted_mesh *order =
        reserve_scratch(job, SCRATCH_DRAW_ORDER, shapes->mesh_count * sizeof *order);
    if (!order) {
        return SCAPHE_OUT_OF_MEMORY;
    }
    size_t count = 0;
    for (const drawn_mesh *mesh = shapes->meshes; mesh < mirror_mesh(job->painter); mesh++) {
        if (mesh->source.material.glass == glass && !mesh->hidden &&
            (mesh->placements || view_may_see(&job->seen, mesh->low, mesh->high))) {
            double distance =
                mesh->placements ? 0 : farthest_corner(job->seen.eye, mesh->low, mesh->high);
            order[count++] = (sorted_mesh){glass ? -distance : distance, mesh};
        }
    }
    qsort(order, count, sizeof *order, compare_distances);
    scaphe_status status = SCAPHE_OK;
    for (size_t i = 0; i < count && !status; i++) {
        status = draw_with(job, order[i].mesh, fragment, &order[i].mesh->source.material);
    }
    end_meshes(job);
    return status;
}

scaphe_status draw_solid_meshes(frame_job *job) {
    return draw_sorted(job, false, surface_frag);
}

scaphe_status draw_glass_meshes(frame_job *job) {
    return draw_sorted(job, true, glass_frag);
}

scaphe_status draw_mirror_face(frame_job *job) {
    const drawn_mesh *mirror = mirror_mesh(job->painter);
    scaphe_status status = draw_with(job, mirror, surface_frag, &mirror->source.material);
    end_meshes(job);
    return status;
}

scaphe_status draw_blue_meshes(frame_job *job) {
    static const scene_material blue = {.base_colour = {0.02F, 0.12F, 1}, .opacity = 1};
    static const scene_material pale = {.base_colour = {0.1F, 0.3F, 1}, .opacity = 0.25F};
    const model *shapes = &job->painter->direct.shapes;
    size_t floor = job->painter->desc.scene->mesh_count;
    scaphe_status status = SCAPHE_OK;
    for (size_t i = shapes->mesh_count - 1; i-- > 0 && !status;) {
        status = draw_with(job, &shapes->meshes[i], glass_frag, i == floor ? &pale : &blue);
    }
    end_meshes(job);
    return status;
}
