#ifndef SCAPHE_APP_PNG_FILE_H
#define SCAPHE_APP_PNG_FILE_H

#include "app/command.h"
#include "app/output.h"
#include "render/picture.h"

scaphe_status write_png(output *file, const picture *image, scaphe_error *error);

// Opens, writes and commits in one step.
scaphe_status save_png(const char *path, const picture *image, scaphe_error *error);

// const char *: refuses a path whose ending promises another format.
option_parser parse_png_path;

#endif
