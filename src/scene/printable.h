// Names from files, made harmless for where they are shown.
#ifndef SCAPHE_SCENE_PRINTABLE_H
#define SCAPHE_SCENE_PRINTABLE_H

// Replaces control characters, which a terminal would obey, with '?'.
void make_printable(char *text);

#endif
