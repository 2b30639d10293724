// The members of list_tally in silhouettes.h. Only words that shaders use are named.
#define TALLY_MEMBERS                                                                              \
    uvec4 sides, trimmed_sides, caps;                                                              \
    uvec4 side_groups, triangle_groups, edge_groups;                                               \
    uint three, doubtful, first_vertex, first_instance;                                            \
    int count_at_eye;
