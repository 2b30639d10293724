#include "scene/input.h"

#include "scene/array.h"
#include "scene/printable.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SMALLEST_MAPPED_FILE = 1 << 17, READ_SIZE = 1 << 16 };

void input_report(const input *file, scaphe_status status, const char *at, const char *format,
                  ...) {
    if (!file->error) {
        return;
    }
    char cause[320], place[32] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (at) {
        size_t line = 1;
        for (const char *byte = file->begin; byte < at; byte++) {
            line += byte[0] == '\n' || (byte[0] == '\r' && byte[1] != '\n');
        }
        snprintf(place, sizeof place, " line %zu:", line);
    }
    // The cause matters more than the start of a very long path.
    size_t length = strlen(file->path), room = 500 - strlen(cause) - strlen(place);
    set_error(file->error, status, "%s:%s %s", file->path + (length > room ? length - room : 0),
              place, cause);
    make_printable(file->error->message);
}

static void adopt(input *file, void *memory, size_t size, size_t mapped_size) {
    input_close(file);
    file->memory = memory;
    file->mapped_size = mapped_size;
    file->begin = memory;
    file->end = file->begin + size;
}

// The file goes over the start of an empty mapping, whose rest is the padding.
static bool map_file(input *file, int descriptor, size_t size) {
    size_t padded = size + INPUT_PADDING;
    void *memory = mmap(NULL, padded, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        return false;
    }
    adopt(file, memory, size, padded);
    return mmap(memory, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, descriptor, 0) != MAP_FAILED;
}

static bool read_stream(input *file, int descriptor) {
    array bytes = {0};
    for (char *room; (room = array_push(&bytes, READ_SIZE, 1));) {
        ssize_t got = read(descriptor, room, READ_SIZE);
        if (got < 0) {
            break;
        }
        bytes.count -= READ_SIZE - (size_t)got;
        if (got == 0) {
            memset(room, 0, INPUT_PADDING);
            adopt(file, bytes.items, bytes.count, 0);
            return true;
        }
    }
    free(bytes.items);
    return false;
}

scaphe_status input_open(input *file, const char *path, scaphe_error *error) {
    *file = (input){.path = path, .error = error};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    struct stat facts;
    bool done = descriptor >= 0 && !fstat(descriptor, &facts) &&
                ((facts.st_size >= SMALLEST_MAPPED_FILE &&
                  map_file(file, descriptor, (size_t)facts.st_size)) ||
                 read_stream(file, descriptor));
    int cause = errno;
    if (descriptor >= 0) {
        close(descriptor);
    }
    if (done) {
        return SCAPHE_OK;
    }
    return cause == ENOMEM ? no_memory(file) : bad_file(file, "%s", strerror(cause));
}

void input_close(input *file) {
    if (file->mapped_size) {
        munmap(file->memory, file->mapped_size);
    } else {
        free(file->memory);
    }
    *file = (input){.path = file->path, .error = file->error};
}

bool input_starts_with(const input *file, const char *prefix) {
    return !strncmp(file->begin, prefix, strlen(prefix));
}

static scaphe_status convert_utf16(input *file) {
    size_t left = input_size(file), room = left / 2 * 3;
    char *text = allocate_zeroed(room + INPUT_PADDING, 1), *to = text, *from = (char *)file->begin;
    if (!text) {
        return no_memory(file);
    }
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    bool opened = (intptr_t)converter != -1;
    bool converted = opened && iconv(converter, &from, &left, &to, &room) != (size_t)-1;
    if (opened) {
        iconv_close(converter);
    }
    adopt(file, text, (size_t)(to - text), 0);
    return converted ? SCAPHE_OK : bad_line(file, file->end, "the UTF-16 text is broken");
}

scaphe_status input_decode_text(input *file) {
    if (input_starts_with(file, "\xFF\xFE") || input_starts_with(file, "\xFE\xFF")) {
        return convert_utf16(file);
    }
    file->begin += input_starts_with(file, "\xEF\xBB\xBF") ? 3 : 0;
    return SCAPHE_OK;
}

const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// Respells the last part of `path`, which starts at `name`, as its folder spells it.
static void match_case(char *path, char *name) {
    if (!*name || !access(path, F_OK)) {
        return;
    }
    char first = *name;
    *name = 0;
    DIR *folder = opendir(name == path ? "." : path);
    *name = first;
    if (!folder) {
        return;
    }
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (!strcasecmp(entry->d_name, name)) {
            memmove(name, entry->d_name, strlen(name));
            break;
        }
    }
    closedir(folder);
}

static char *find_in_folder(const char *folder, int folder_length, const char *name) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%.*s%s", folder_length, folder, name) >= (int)sizeof path) {
        return NULL;
    }
    char *part = path + folder_length;
    for (char *slash; (slash = strpbrk(part, "/\\")); part = slash + 1) {
        *slash = 0;
        match_case(path, part);
        *slash = '/';
    }
    match_case(path, part);
    // Reading a device, or one of the kernel's files that have no size, might never end.
    struct stat facts;
    return !stat(path, &facts) && S_ISREG(facts.st_mode) && facts.st_size ? strdup(path) : NULL;
}

char *find_neighbour(const char *referring_path, span given) {
    char name[PATH_MAX];
    if (!span_length(given) || span_length(given) >= sizeof name) {
        return NULL;
    }
    snprintf(name, sizeof name, "%.*s", (int)span_length(given), given.begin);
    int folder_length = (int)(base_name(referring_path) - referring_path);
    char *found = find_in_folder(referring_path, name[0] == '/' ? 0 : folder_length, name);
    for (const char *rest = name; !found && (rest = strpbrk(rest, "/\\"));) {
        found = find_in_folder(referring_path, folder_length, ++rest);
    }
    return found;
}
