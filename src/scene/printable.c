#include "scene/printable.h"

void make_printable(char *text) {
    for (unsigned char *byte = (unsigned char *)text; *byte; byte++) {
        if (byte[0] == 0xC2 && byte[1] >= 0x80 && byte[1] < 0xA0) { // C1 controls, in UTF-8
            byte[0] = byte[1] = '?';
        } else if (*byte < ' ' || *byte == 0x7F) {
            *byte = '?';
        }
    }
}
