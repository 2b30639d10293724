// JPEG and PNG go through their own libraries, which are faster than stb_image and notice a file
// that is cut short.
#include "scene/image.h"

#include "core/numbers.h"
#include "scene/array.h"

#include <limits.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <jerror.h>
#include <jpeglib.h>
#include <png.h>
#include <stb/stb_image.h>

static scaphe_status set_size(const input *file, uint32_t width, uint32_t height,
                              scene_texture *texture) {
    *texture = (scene_texture){NULL, width, height};
    if (width > SCENE_MAX_TEXTURE_SIDE || height > SCENE_MAX_TEXTURE_SIDE) {
        return bad_file(file, "a texture's sides may be at most %d, but this one is %ux%u",
                        SCENE_MAX_TEXTURE_SIDE, width, height);
    }
    return SCAPHE_OK;
}

static scaphe_status allocate_texels(const input *file, scene_texture *texture) {
    texture->rgba = allocate((size_t)texture->width * texture->height, 4);
    return texture->rgba ? SCAPHE_OK : no_memory(file);
}

static scaphe_status decode_png(const input *file, bool size_only, scene_texture *texture) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    bool sound = png_image_begin_read_from_memory(&image, file->begin, input_size(file));
    scaphe_status status = sound ? set_size(file, image.width, image.height, texture) : SCAPHE_OK;
    if (sound && !status && !size_only && !(status = allocate_texels(file, texture))) {
        image.format = PNG_FORMAT_RGBA;
        image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
        sound = png_image_finish_read(&image, NULL, texture->rgba, 0, NULL);
    }
    png_image_free(&image);
    return sound ? status : bad_file(file, "the PNG is broken (%s)", image.message);
}

typedef struct jpeg_reader {
    struct jpeg_decompress_struct decoder; // first, so that the callbacks can find the rest
    struct jpeg_error_mgr errors;
    jmp_buf escape;
} jpeg_reader;

static void on_jpeg_error(j_common_ptr decoder) {
    longjmp(((jpeg_reader *)decoder)->escape, 1);
}

// The library makes do with grey where data is missing; other warnings are harmless.
static void on_jpeg_message(j_common_ptr decoder, int level) {
    int code = decoder->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER)) {
        on_jpeg_error(decoder);
    }
}

static scaphe_status run_jpeg_reader(const input *file, jpeg_reader *reader, bool size_only,
                                     scene_texture *texture) {
    struct jpeg_decompress_struct *decoder = &reader->decoder;
    if (setjmp(reader->escape)) {
        char message[JMSG_LENGTH_MAX];
        reader->errors.format_message((j_common_ptr)decoder, message);
        bool unusual = reader->errors.msg_code == JERR_CONVERSION_NOTIMPL; // CMYK
        scaphe_status status = unusual ? SCAPHE_UNSUPPORTED : SCAPHE_BAD_ARGUMENT;
        input_report(file, status, NULL, "the JPEG cannot be read (%s)", message);
        return status;
    }
    jpeg_create_decompress(decoder);
    jpeg_mem_src(decoder, (const unsigned char *)file->begin, input_size(file));
    jpeg_read_header(decoder, TRUE);
    RETURN_IF_FAILED(set_size(file, decoder->image_width, decoder->image_height, texture));
    if (size_only) {
        return SCAPHE_OK;
    }
    RETURN_IF_FAILED(allocate_texels(file, texture));
    decoder->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(decoder);
    while (decoder->output_scanline < texture->height) {
        JSAMPROW row = texture->rgba + (size_t)decoder->output_scanline * texture->width * 4;
        jpeg_read_scanlines(decoder, &row, 1);
    }
    return SCAPHE_OK;
}

static scaphe_status decode_jpeg(const input *file, bool size_only, scene_texture *texture) {
    jpeg_reader reader = {0};
    reader.decoder.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = on_jpeg_error;
    reader.errors.emit_message = on_jpeg_message;
    scaphe_status status = run_jpeg_reader(file, &reader, size_only, texture);
    jpeg_destroy_decompress(&reader.decoder);
    return status;
}

// stb_image takes zeros for whatever is missing, so the reading is watched.
typedef struct byte_source {
    span left;
    const char *buffer; // stb_image's own, which it fills without needing all of it
    bool ran_out;
} byte_source;

static int read_bytes(void *user, char *bytes, int wanted) {
    byte_source *source = user;
    source->buffer = source->buffer ? source->buffer : bytes;
    size_t count = min_size((size_t)wanted, span_length(source->left));
    source->ran_out |= bytes == source->buffer ? !count : count < (size_t)wanted;
    memcpy(bytes, source->left.begin, count);
    source->left.begin += count;
    return (int)count;
}

static void skip_bytes(void *user, int count) {
    span *left = &((byte_source *)user)->left;
    left->begin += min_size((size_t)count, span_length(*left));
}

static int has_ended(void *user) {
    return !span_length(((byte_source *)user)->left);
}

static scaphe_status decode_other(const input *file, bool size_only, scene_texture *texture) {
    const stbi_uc *bytes = (const stbi_uc *)file->begin;
    int size = input_size(file) < INT_MAX ? (int)input_size(file) : 0, width, height, channels;
    if (!stbi_info_from_memory(bytes, size, &width, &height, &channels)) {
        input_report(file, SCAPHE_UNSUPPORTED, NULL,
                     "this texture is left out, as it is not PNG, JPEG, TGA or BMP");
        return SCAPHE_UNSUPPORTED;
    }
    RETURN_IF_FAILED(set_size(file, (uint32_t)width, (uint32_t)llabs(height), texture));
    if (size_only) {
        return SCAPHE_OK;
    }
    byte_source source = {{file->begin, file->end}};
    uint8_t *rgba =
        stbi_load_from_callbacks(&(stbi_io_callbacks){read_bytes, skip_bytes, has_ended}, &source,
                                 &width, &height, &channels, 4);
    *texture = (scene_texture){rgba, (uint32_t)width, (uint32_t)height};
    return rgba && width && height && !source.ran_out
               ? SCAPHE_OK
               : bad_file(file, "the picture is broken or cut short");
}

scaphe_status decode_image(const input *file, bool size_only, scene_texture *texture) {
    bool long_enough = input_size(file) >= 4;
    scaphe_status status;
    if (long_enough && !memcmp(file->begin, "\x89PNG", 4)) {
        status = decode_png(file, size_only, texture);
    } else if (long_enough && !memcmp(file->begin, "\xFF\xD8", 2)) {
        status = decode_jpeg(file, size_only, texture);
    } else {
        status = decode_other(file, size_only, texture);
    }
    if (status) {
        free(texture->rgba);
        *texture = (scene_texture){0};
    }
    return status;
}
