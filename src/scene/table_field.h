// The fields on one line of a text table.
#ifndef SCAPHE_SCENE_TABLE_FIELD_H
#define SCAPHE_SCENE_TABLE_FIELD_H

#include "scene/text.h"

// The field at the cursor, without quotes, brackets or blanks around it. Moves the cursor past the
// separator, or to the line's end.
span next_field(const char **cursor, char separator);

// With a decimal point or comma.
bool field_number(span field, decimal *number);

// At the line's end or a comment. A spreadsheet's #N/A or #VALUE! is no comment.
bool ends_row(const char *text);

#endif
