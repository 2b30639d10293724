#include "app/png_file.h"

#include "app/values.h"

#include <errno.h>
#include <png.h>
#include <string.h>

// In place of libpng's own handler, which prints.
static void leave_quietly(png_structp png, png_const_charp message) {
    (void)message;
    png_longjmp(png, 1);
}

static bool encode(png_structp png, png_infop info, FILE *stream, const picture *image) {
    static const int colour_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                       PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    png_init_io(png, stream);
    // Four times as fast as the defaults, for a file that is little larger.
    png_set_compression_level(png, 1);
    png_set_filter(png, 0, PNG_FILTER_UP);
    png_set_IHDR(png, info, image->width, image->height, 8, colour_types[image->channels - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (int y = 0; y < image->height; y++) {
        png_write_row(png, picture_pixel(image, 0, y));
    }
    png_write_end(png, NULL);
    return true;
}

scaphe_status write_png(output *file, const picture *image, scaphe_error *error) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, leave_quietly, NULL);
    png_infop info = png_create_info_struct(png);
    bool written = info && encode(png, info, file->stream, image);
    int cause = errno;
    png_destroy_write_struct(&png, &info);
    if (!written) {
        return failure(error, SCAPHE_SYSTEM_ERROR, "cannot write %s: %s", file->path,
                       strerror(cause));
    }
    return SCAPHE_OK;
}

scaphe_status save_png(const char *path, const picture *image, scaphe_error *error) {
    output file;
    scaphe_status status = output_open(&file, path, error);
    if (!status) {
        status = write_png(&file, image, error);
    }
    if (!status) {
        status = output_commit(&file, 1, error);
    }
    output_discard(&file, 1);
    return status;
}

scaphe_status parse_png_path(const char *text, void *field, scaphe_error *error) {
    const char *dot = strrchr(text, '.');
    if (dot && !strchr(dot, '/') && !has_ending(text, ".png")) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "pictures are written as .png files");
    }
    return parse_text(text, field, error);
}
