// A study in words: a few lines on standard output, and the heat map's caption.
#ifndef SCAPHE_APP_SUN_SUMMARY_H
#define SCAPHE_APP_SUN_SUMMARY_H

#include "app/sun/legend.h"
#include "app/sun/results.h"
#include "app/sun/sky.h"

void summarise_suns(const sun_list *suns);
void summarise_faces(const face_list *faces, size_t turned_count);
void summarise_results(const study_results *results);

// Fills in the title and the notes.
void caption_legend(const sun_list *suns, bool cosine, legend *key);

#endif
