// Scaphe answers one question exactly: does this light reach this point?
//
//     scaphe_tracer_create(NULL, &tracer, &error);
//     scaphe_scene_create(tracer, meshes, mesh_count, &scene, &error);
//     scaphe_trace(tracer, scene, &light, &receivers, shadows, &error);
//
// Zero is the default for every field of every descriptor. Arrays are borrowed for the length of
// the call. A function that can fail returns a status and, if `error` is not NULL, says why there;
// the objects that it was given stay usable. Lengths are in any one unit, and angles in degrees.
// docs/exactness.md states what "exact" means.
#ifndef SCAPHE_SCAPHE_H
#define SCAPHE_SCAPHE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SCAPHE_VERSION "0.1.0"

#if defined(_WIN32) && defined(SCAPHE_EXPORTING)
#define SCAPHE_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SCAPHE_API __attribute__((visibility("default")))
#else
#define SCAPHE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// Errors ------------------------------------------------------------------------------------------

typedef enum scaphe_status {
    SCAPHE_OK,
    SCAPHE_BAD_ARGUMENT,
    SCAPHE_OUT_OF_MEMORY,
    SCAPHE_UNSUPPORTED,  // this processor, driver or build lacks what was asked for
    SCAPHE_SYSTEM_ERROR, // the operating system or the driver failed
    SCAPHE_CANCELLED,
} scaphe_status;

typedef struct scaphe_error {
    scaphe_status status;
    char message[512]; // one line, with no full stop or newline
} scaphe_error;

// Arrays ------------------------------------------------------------------------------------------

// The largest magnitude of a coordinate.
#define SCAPHE_MAX_COORDINATE 1e15

// The most triangles, vertices and placements in a scene. Only copies of moving meshes count anew.
#define SCAPHE_MAX_COUNT 1000000000

typedef enum scaphe_number { SCAPHE_FLOAT32, SCAPHE_FLOAT64 } scaphe_number;

// `count` vectors, each three adjacent numbers (two, for texture coordinates).
typedef struct scaphe_points {
    const void *data;
    size_t count;
    size_t stride; // bytes from one vector to the next; 0 means tightly packed
    scaphe_number type;
} scaphe_points;

// The tracer --------------------------------------------------------------------------------------

// Threads and scratch memory. One thread at a time may call with a given tracer. That thread, and
// each of a host's pool, should have 128 KB of stack. They may flush denormals, round another way
// or trap: the tracer works, and calls back, in the standard floating-point mode, then restores
// theirs.
typedef struct scaphe_tracer scaphe_tracer;

// Every instruction set gives the same answers.
typedef enum scaphe_isa {
    SCAPHE_ISA_BEST,
    SCAPHE_ISA_SCALAR,
    SCAPHE_ISA_SSE2,
    SCAPHE_ISA_AVX2,
    SCAPHE_ISA_AVX512,
    SCAPHE_ISA_NEON,
    SCAPHE_ISA_COUNT,
} scaphe_isa;

// Set both functions or neither. They are called only on the thread that called the library.
typedef struct scaphe_allocator {
    void *(*allocate)(void *user, size_t size); // like malloc
    void (*release)(void *user, void *memory);
    void *user;
} scaphe_allocator;

// The host's own thread pool. `run` must call work(job, worker) once for each worker from 0 to
// worker_count - 1, in any order and on any threads, and return when all of those have returned.
typedef struct scaphe_thread_pool {
    void (*run)(void *user, void (*work)(void *job, int worker), void *job, int worker_count);
    void *user;
} scaphe_thread_pool;

typedef struct scaphe_tracer_desc {
    int thread_count; // with the calling thread, at most 1024; 0 means one per usable core
    scaphe_isa isa;
    scaphe_allocator allocator;
    scaphe_thread_pool thread_pool; // by default the tracer starts threads, which sleep when idle
} scaphe_tracer_desc;

// `desc` may be NULL.
SCAPHE_API scaphe_status scaphe_tracer_create(const scaphe_tracer_desc *desc,
                                              scaphe_tracer **tracer, scaphe_error *error);
SCAPHE_API void scaphe_tracer_destroy(scaphe_tracer *tracer); // NULL is allowed
SCAPHE_API scaphe_isa scaphe_tracer_isa(const scaphe_tracer *tracer);
SCAPHE_API int scaphe_tracer_thread_count(const scaphe_tracer *tracer);

SCAPHE_API bool scaphe_isa_available(scaphe_isa isa);
SCAPHE_API const char *scaphe_isa_name(scaphe_isa isa); // "avx512", "neon" and so on

// Lends the tracer's threads to the host, say to prepare receivers: calls `task` once for each
// index below `count`. Calls that overlap in time have different workers, all below the tracer's
// thread count. A task must not use the tracer.
SCAPHE_API void scaphe_parallel_for(scaphe_tracer *tracer, size_t count,
                                    void (*task)(void *user, size_t index, int worker), void *user);

// Scenes ------------------------------------------------------------------------------------------

// The triangles that cast shadows. A scene owns copies of all that it was given, and may outlive
// the tracer that made it. Any number of tracers may read one scene at once, while none changes it.
typedef struct scaphe_scene scaphe_scene;

// An affine map, by rows: world[i] = m[i][0] x + m[i][1] y + m[i][2] z + m[i][3].
typedef struct scaphe_placement {
    double m[3][4];
} scaphe_placement;

typedef enum scaphe_wrap { SCAPHE_WRAP_REPEAT, SCAPHE_WRAP_CLAMP, SCAPHE_WRAP_MIRROR } scaphe_wrap;

// Holes in a mesh: light passes where the nearest texel's alpha is below the cutoff.
typedef struct scaphe_cutout {
    const uint8_t *alpha; // the first texel's, at (u, v) = (0, 0); NULL means an opaque mesh
    uint32_t width, height;
    size_t stride;     // bytes from one texel to the next (4 for RGBA); 0 means 1. Rows are packed
    float cutoff;      // above 0; 0 means a half
    scaphe_points uvs; // one per vertex
    scaphe_wrap wrap_u, wrap_v;
} scaphe_cutout;

// Any triangle soup: both sides cast, and winding and adjacency do not matter.
typedef struct scaphe_mesh {
    scaphe_points vertices;
    const uint32_t *indices; // three per triangle; NULL means the vertices, three by three
    size_t triangle_count;

    // Where copies of the mesh stand. NULL means one copy, as it is, for good.
    const scaphe_placement *placements;
    size_t placement_count;

    // Allows scaphe_scene_set_vertices. Nothing is prepared from such a mesh's positions, so each
    // trace reads all of its triangles. That also suits a mesh which is traced only once.
    bool moving;

    scaphe_cutout cutout;
} scaphe_mesh;

SCAPHE_API scaphe_status scaphe_scene_create(scaphe_tracer *tracer, const scaphe_mesh *meshes,
                                             size_t mesh_count, scaphe_scene **scene,
                                             scaphe_error *error);
SCAPHE_API void scaphe_scene_destroy(scaphe_scene *scene); // NULL is allowed

// Replaces the vertices of a moving mesh with as many new ones. `mesh` is its index at creation.
// The first call for a mesh takes longer, as it orders the triangles by their indices.
SCAPHE_API scaphe_status scaphe_scene_set_vertices(scaphe_tracer *tracer, scaphe_scene *scene,
                                                   size_t mesh, const scaphe_points *vertices,
                                                   scaphe_error *error);

// Replaces the placements of a mesh that was created with some. A count of 0 hides the mesh.
SCAPHE_API scaphe_status scaphe_scene_set_placements(scaphe_tracer *tracer, scaphe_scene *scene,
                                                     size_t mesh,
                                                     const scaphe_placement *placements,
                                                     size_t count, scaphe_error *error);

// The point that is subtracted from all positions before they are rounded to floats. It is zero
// unless the scene lies far from zero for its size, as at map coordinates. It is chosen once: at
// creation or, if nothing casts then (no copies, or triangles that are mere points, as in a zeroed
// buffer), at the first change that gives the scene something to cast. So start a mesh hidden or
// zeroed, and not at a stand-in position far from where it will be.
SCAPHE_API void scaphe_scene_origin(const scaphe_scene *scene, double origin[3]);

// Tracing -----------------------------------------------------------------------------------------

typedef enum scaphe_light_kind { SCAPHE_SUN, SCAPHE_POINT, SCAPHE_SPOT } scaphe_light_kind;

typedef struct scaphe_light {
    scaphe_light_kind kind;
    double direction[3]; // any length. Sun: towards the sun. Spot: the way that it shines
    double position[3];  // point and spot
    double cone_angle;   // spot: from its axis to its rim, up to 180; 0 means 30
} scaphe_light;

typedef struct scaphe_receivers {
    // In any order. Fastest when each run of 16 lies close together, such as 4x4 pixels.
    scaphe_points positions;

    // Optional, one per position, of any length. A zero normal faces every light.
    scaphe_points normals;

    // If the positions were rounded before they came here, the step that they were rounded to:
    // 1e-6 for text with six decimals. The rounding of floats and doubles is known already.
    double rounded_to;

    // By default a receiver may lie on a surface, which then does not shadow it. Set this if every
    // position is known to be off the surfaces: then even the closest triangle blocks.
    bool off_surface;
} scaphe_receivers;

// Why a receiver is dark. Where several reasons hold, the last one listed is given.
typedef enum scaphe_shadow {
    SCAPHE_LIT,
    SCAPHE_BLOCKED,
    SCAPHE_FACING_AWAY, // its normal is 90 degrees or more from the light
    SCAPHE_OUTSIDE_CONE,
} scaphe_shadow;

// Writes one scaphe_shadow per receiver. After a failure, `shadows` holds nothing of use.
SCAPHE_API scaphe_status scaphe_trace(scaphe_tracer *tracer, const scaphe_scene *scene,
                                      const scaphe_light *light, const scaphe_receivers *receivers,
                                      uint8_t *shadows, scaphe_error *error);

// Called now and then, on the calling thread, with the share of the work that is done (0 to 1).
// Returning false ends the call with SCAPHE_CANCELLED.
typedef struct scaphe_progress {
    bool (*report)(void *user, double done);
    void *user;
} scaphe_progress;

// Many lights on one set of receivers. Give `sums`, `lit_bits` or both.
typedef struct scaphe_batch {
    const scaphe_light *lights;
    size_t light_count;
    const double *weights; // one per light; NULL means 1 for each
    bool cosine;           // also weight by the cosine between normal and light; needs normals

    // Out, one per receiver: the sum of the weights of the lights that reach it.
    double *sums;

    // Out, a row of (light_count + 7) / 8 bytes per receiver: bit (light % 8) of byte (light / 8)
    // is set if that light reaches it.
    uint8_t *lit_bits;

    scaphe_progress progress;
} scaphe_batch;

SCAPHE_API scaphe_status scaphe_trace_batch(scaphe_tracer *tracer, const scaphe_scene *scene,
                                            const scaphe_batch *batch,
                                            const scaphe_receivers *receivers, scaphe_error *error);

#ifdef __cplusplus
}
#endif

#endif
