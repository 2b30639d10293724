// Scanning lines of text that end in LF, CRLF or CR, within an input and its padding.
#ifndef SCAPHE_SCENE_TEXT_H
#define SCAPHE_SCENE_TEXT_H

#include "scene/input.h"
#include "scene/number.h"

#include <string.h>

// For "%.*s". Long text is cut.
#define SHOW_SPAN(text) (int)(span_length(text) < 60 ? span_length(text) : 60), (text).begin

static inline bool is_blank(char character) {
    return character == ' ' || character == '\t';
}

static inline bool is_line_end(char character) {
    return character == '\n' || character == '\r' || character == 0;
}

static inline bool ends_word(char character) {
    return (unsigned char)character <= ' ';
}

static inline const char *skip_blanks(const char *text) {
    while (is_blank(*text)) {
        text++;
    }
    return text;
}

// Skips line ends as well.
static inline const char *skip_space(const char *text) {
    while (*text && ends_word(*text)) {
        text++;
    }
    return text;
}

static inline const char *find_line_end(const char *text) {
    return text + strcspn(text, "\r\n");
}

// Whether the line that ends at `end` does so with a backslash.
bool is_continued(const char *text_begin, const char *end);

span trim(span text);
span next_word(const char **cursor);       // on the same line; empty at its end
bool span_is(span text, const char *word); // in either case
int span_compare(span a, span b);

// A word that is one number, with a decimal point or comma. Moves the cursor only if there is one.
static inline bool next_decimal(const char **cursor, decimal *number) {
    const char *end = read_decimal(skip_blanks(*cursor), number);
    if (!end || !ends_word(*end)) {
        return false;
    }
    *cursor = end;
    return true;
}

// Text is parsed in pieces, side by side. A piece starts on a line that continues no other.
size_t piece_count(span text);
span text_piece(span text, size_t index);

// Those that start within the text and are not empty.
size_t count_lines(span text);

// Fails with "expected WHAT, but found ..." for the word at `at`.
scaphe_status expected(const input *file, const char *at, const char *what);

#endif
