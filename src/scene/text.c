#include "scene/text.h"

#include "core/numbers.h"

enum { PIECE_SIZE = 1 << 18 };

bool is_continued(const char *text_begin, const char *end) {
    while (end > text_begin && is_blank(end[-1])) {
        end--;
    }
    return end > text_begin && end[-1] == '\\';
}

span trim(span text) {
    while (text.begin < text.end && ends_word(*text.begin)) {
        text.begin++;
    }
    while (text.begin < text.end && ends_word(text.end[-1])) {
        text.end--;
    }
    return text;
}

span next_word(const char **cursor) {
    span word = {.begin = skip_blanks(*cursor)};
    for (word.end = word.begin; !ends_word(*word.end);) {
        word.end++;
    }
    *cursor = word.end;
    return word;
}

bool span_is(span text, const char *word) {
    return span_length(text) == strlen(word) && !strncasecmp(text.begin, word, span_length(text));
}

int span_compare(span a, span b) {
    if (span_length(a) != span_length(b)) {
        return span_length(a) < span_length(b) ? -1 : 1;
    }
    return span_length(a) ? memcmp(a.begin, b.begin, span_length(a)) : 0;
}

size_t piece_count(span text) {
    return span_length(text) / PIECE_SIZE + 1;
}

// The first line end from `at` on, and before `limit`, that no backslash comes before.
static const char *find_break(span text, const char *at, const char *limit) {
    for (; at < limit; at++) {
        if (is_line_end(*at) && !is_line_end(at[-1]) && !is_continued(text.begin, at)) {
            return at;
        }
    }
    return NULL;
}

span text_piece(span text, size_t index) {
    const char *begin = text.begin + index * PIECE_SIZE;
    const char *limit = text.end - begin > PIECE_SIZE ? begin + PIECE_SIZE : text.end;
    if (index && !(begin = find_break(text, begin, limit))) {
        return (span){limit, limit}; // all of it belongs to a line of an earlier piece
    }
    const char *end = limit < text.end ? find_break(text, limit, text.end) : NULL;
    return (span){begin, end ? end : text.end};
}

size_t count_lines(span text) {
    enum { BLOCK = 240 }; // few enough to count in a byte, which vectorises best
    size_t count = span_length(text) && !is_line_end(*text.begin);
    for (const char *block = text.begin; block + 1 < text.end; block += BLOCK) {
        uint8_t starts = 0;
        for (size_t i = 0, length = min_size((size_t)(text.end - block) - 1, BLOCK); i < length;
             i++) {
            starts += ((block[i] == '\n') | (block[i] == '\r')) & (block[i + 1] != '\n') &
                      (block[i + 1] != '\r');
        }
        count += starts;
    }
    return count;
}

scaphe_status expected(const input *file, const char *at, const char *what) {
    span word = next_word(&at);
    if (word.begin >= file->end) {
        return bad_line(file, file->end, "expected %s, but the file ends", what);
    }
    if (!span_length(word)) {
        return bad_line(file, at, "expected %s, but %s", what,
                        *at == '\n' || *at == '\r' ? "the line ends" : "found binary data");
    }
    return bad_line(file, at, "expected %s, but found '%.*s'", what, SHOW_SPAN(word));
}
