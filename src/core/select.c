#include "core/select.h"

#include "core/numbers.h"

#include <math.h>

enum { BLOCK = 128 };

static void swap_items(sort_item *a, sort_item *b) {
    sort_item kept = *a;
    *a = *b;
    *b = kept;
}

// Items that are on the wrong side are listed first and swapped after, because a branch on each
// would be mispredicted half of the time. This is for up to two blocks.
static size_t move_few_lesser_first(sort_item *items, size_t count, int key, float pivot) {
    uint8_t lesser[2 * BLOCK] = {0}, others[2 * BLOCK] = {0};
    size_t lesser_count = 0;
    for (size_t i = 0; i < count; i++) {
        lesser[lesser_count] = others[i - lesser_count] = (uint8_t)i;
        lesser_count += items[i].key[key] < pivot;
    }
    for (size_t i = 0; i < count - lesser_count && others[i] < lesser_count; i++) {
        swap_items(&items[others[i]], &items[lesser[lesser_count - 1 - i]]);
    }
    return lesser_count;
}

// The same with a block at each end, until they are about to meet.
static size_t move_lesser_first(sort_item *items, size_t count, int key, float pivot) {
    uint8_t in_front[BLOCK], in_back[BLOCK];
    size_t front_done = 0, front_count = 0, back_done = 0, back_count = 0;
    sort_item *front = items, *back = items + count;
    while (back - front > (ptrdiff_t)2 * BLOCK) {
        if (front_done == front_count) {
            front_done = front_count = 0;
            for (size_t i = 0; i < BLOCK; i++) {
                in_front[front_count] = (uint8_t)i;
                front_count += !(front[i].key[key] < pivot);
            }
        }
        if (back_done == back_count) {
            back_done = back_count = 0;
            for (size_t i = 1; i <= BLOCK; i++) {
                in_back[back_count] = (uint8_t)i;
                back_count += (back - i)->key[key] < pivot;
            }
        }
        for (size_t left = min_size(front_count - front_done, back_count - back_done); left;
             left--) {
            swap_items(front + in_front[front_done++], back - in_back[back_done++]);
        }
        front += front_done == front_count ? BLOCK : 0;
        back -= back_done == back_count ? BLOCK : 0;
    }
    return (size_t)(front - items) +
           move_few_lesser_first(front, (size_t)(back - front), key, pivot);
}

// The sample at the wanted rank, pushed towards the middle so that the short side most likely holds
// that rank.
static float choose_pivot(const sort_item *items, size_t count, int key, size_t rank) {
    enum { MANY = 31 };
    float samples[MANY];
    size_t sample_count = count > 512 ? MANY : 3;
    for (size_t i = 0; i < sample_count; i++) {
        samples[i] = items[sample_index(i, sample_count, count)].key[key];
        for (size_t j = i; j > 0; j--) {
            float lesser = min_float(samples[j - 1], samples[j]);
            samples[j] = max_float(samples[j - 1], samples[j]);
            samples[j - 1] = lesser;
        }
    }
    size_t chosen = rank * sample_count / count;
    return samples[sample_count < MANY ? chosen : chosen < MANY / 2 ? chosen + 1 : chosen - 1];
}

void select_rank(sort_item *items, size_t count, int key, size_t rank) {
    while (count > 1) {
        float pivot = choose_pivot(items, count, key, rank);
        size_t lesser = move_lesser_first(items, count, key, pivot);
        if (rank < lesser) {
            count = lesser;
            continue;
        }
        if (lesser == 0) {
            lesser = move_lesser_first(items, count, key, nextafterf(pivot, INFINITY));
            if (rank < lesser) {
                return;
            }
        }
        items += lesser;
        count -= lesser;
        rank -= lesser;
    }
}

static int widest_axis(const sort_item *items, size_t count) {
    float low[KEY_COUNT], high[KEY_COUNT];
    for (int key = 0; key < KEY_COUNT; key++) {
        low[key] = high[key] = items[0].key[key];
    }
    for (size_t i = 0, step = count / 64 | 1; i < count; i += step) {
        for (int key = 0; key < KEY_COUNT; key++) {
            low[key] = min_float(low[key], items[i].key[key]);
            high[key] = max_float(high[key], items[i].key[key]);
        }
    }
    int widest = high[1] - low[1] > high[0] - low[0];
    return high[2] - low[2] > high[widest] - low[widest] ? 2 : widest;
}

void order_in_runs(sort_item *items, size_t count, size_t run) {
    while (count > run) {
        size_t unit = run;
        while (unit * run < count) {
            unit *= run;
        }
        size_t before = divide_up(count, unit) / 2 * unit;
        select_rank(items, count, widest_axis(items, count), before);
        order_in_runs(items, before, run);
        items += before;
        count -= before;
    }
}
