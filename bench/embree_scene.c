#include "embree_scene.h"

static uint32_t wrapped_texel(float coordinate, uint32_t size, scaphe_wrap wrap) {
    if (wrap == SCAPHE_WRAP_REPEAT) {
        coordinate -= floorf(coordinate);
    } else if (wrap == SCAPHE_WRAP_MIRROR) {
        coordinate = 1 - fabsf(coordinate - 2 * floorf(coordinate / 2) - 1);
    }
    float texel = coordinate * (float)size;
    return texel <= 0 ? 0 : texel >= (float)size ? size - 1 : (uint32_t)texel;
}

static void drop_hits_on_holes(const struct RTCFilterFunctionNArguments *hits) {
    const scaphe_mesh *mesh = hits->geometryUserPtr;
    const scaphe_cutout *cutout = &mesh->cutout;
    const float(*uvs)[2] = cutout->uvs.data;
    float least_alpha = 255 * (cutout->cutoff > 0 ? cutout->cutoff : 0.5f);
    size_t stride = cutout->stride ? cutout->stride : 1;
    unsigned width = hits->N;
    const float *weights_b = (const float *)hits->hit + 3 * width, *weights_c = weights_b + width;
    const unsigned *triangles = (const unsigned *)hits->hit + 5 * width;
    for (unsigned lane = 0; lane < width; lane++) {
        if (!hits->valid[lane]) {
            continue;
        }
        const uint32_t *face = &mesh->indices[3 * (size_t)triangles[lane]];
        const float *a = uvs[face[0]], *b = uvs[face[1]], *c = uvs[face[2]];
        float u = a[0] + weights_b[lane] * (b[0] - a[0]) + weights_c[lane] * (c[0] - a[0]);
        float v = a[1] + weights_b[lane] * (b[1] - a[1]) + weights_c[lane] * (c[1] - a[1]);
        size_t texel = (size_t)wrapped_texel(v, cutout->height, cutout->wrap_v) * cutout->width +
                       wrapped_texel(u, cutout->width, cutout->wrap_u);
        if ((float)cutout->alpha[texel * stride] < least_alpha) {
            hits->valid[lane] = 0;
        }
    }
}

static RTCGeometry create_triangles(RTCDevice device, const scaphe_mesh *mesh,
                                    enum RTCBuildQuality quality) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetGeometryBuildQuality(geometry, quality);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               mesh->vertices.data, 0, sizeof(float[3]), mesh->vertices.count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh->indices,
                               0, sizeof(uint32_t[3]), mesh->triangle_count);
    if (mesh->cutout.alpha) {
        rtcSetGeometryUserData(geometry, (void *)mesh);
        rtcSetGeometryIntersectFilterFunction(geometry, drop_hits_on_holes);
        rtcSetGeometryOccludedFilterFunction(geometry, drop_hits_on_holes);
    }
    return geometry;
}

static void attach(RTCScene scene, RTCGeometry geometry) {
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
}

static RTCScene create_scene(RTCDevice device, embree_build build) {
    RTCScene scene = rtcNewScene(device);
    if (build == EMBREE_WATERTIGHT) {
        rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
    } else if (build == EMBREE_STATIC) {
        rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_HIGH);
    } else {
        rtcSetSceneFlags(scene, RTC_SCENE_FLAG_DYNAMIC);
        rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_LOW);
    }
    return scene;
}

static RTCGeometry create_copies(RTCDevice device, const scaphe_mesh *mesh, embree_build build) {
    RTCScene original = create_scene(device, build == EMBREE_WATERTIGHT ? build : EMBREE_STATIC);
    attach(original, create_triangles(device, mesh, RTC_BUILD_QUALITY_HIGH));
    rtcCommitScene(original);
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_INSTANCE_ARRAY);
    rtcSetGeometryInstancedScene(geometry, original);
    rtcReleaseScene(original);
    float(*maps)[4][3] = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_TRANSFORM, 0,
                                                 RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, sizeof *maps,
                                                 mesh->placement_count);
    for (size_t copy = 0; copy < mesh->placement_count; copy++) {
        for (int i = 0; i < 12; i++) {
            maps[copy][i / 3][i % 3] = (float)mesh->placements[copy].m[i % 3][i / 3];
        }
    }
    return geometry;
}

embree_scene embree_scene_create(const bench *self, const caster_list *casters,
                                 embree_build build) {
    RTCScene scene = create_scene(self->device, build);
    for (size_t i = 0; i < casters->count; i++) {
        const scaphe_mesh *mesh = &casters->meshes[i];
        enum RTCBuildQuality quality = RTC_BUILD_QUALITY_HIGH;
        if (mesh->moving && build == EMBREE_REBUILT) {
            quality = RTC_BUILD_QUALITY_LOW;
        } else if (mesh->moving && build == EMBREE_REFITTED) {
            quality = RTC_BUILD_QUALITY_REFIT;
        }
        attach(scene, mesh->placements ? create_copies(self->device, mesh, build)
                                       : create_triangles(self->device, mesh, quality));
    }
    rtcCommitScene(scene);
    return (embree_scene){scene, casters};
}

void embree_scene_free(embree_scene *scene) {
    rtcReleaseScene(scene->handle);
}

void embree_scene_renew(const embree_scene *scene) {
    for (unsigned i = 0; i < scene->casters->count; i++) {
        const scaphe_mesh *mesh = &scene->casters->meshes[i];
        if (mesh->moving) {
            RTCGeometry geometry = rtcGetGeometry(scene->handle, i);
            rtcUpdateGeometryBuffer(
                geometry, mesh->placements ? RTC_BUFFER_TYPE_TRANSFORM : RTC_BUFFER_TYPE_VERTEX, 0);
            rtcCommitGeometry(geometry);
        }
    }
    rtcCommitScene(scene->handle);
}
