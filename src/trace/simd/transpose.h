// 4x4 transposes within each 128 bits, from an instruction set's interleaves. They beat its gather
// instructions. wide_from_quads joins the four floats at points[0], points[4] and so on.

INLINE void wide_gather_xyz(const void *const *points, wide xyz[3]) {
    wide a = wide_from_quads(points), b = wide_from_quads(points + 1);
    wide c = wide_from_quads(points + 2), d = wide_from_quads(points + 3);
    wide xy_ac = wide_interleave_low(a, c), xy_bd = wide_interleave_low(b, d);
    xyz[0] = wide_interleave_low(xy_ac, xy_bd);
    xyz[1] = wide_interleave_high(xy_ac, xy_bd);
    xyz[2] = wide_interleave_low(wide_interleave_high(a, c), wide_interleave_high(b, d));
}

INLINE wide interleaved_max(wide a, wide b) {
    return wide_max(wide_interleave_low(a, b), wide_interleave_high(a, b));
}

INLINE quad wide_maxima(wide a, wide b, wide c, wide d) {
    return largest_quad(interleaved_max(interleaved_max(a, c), interleaved_max(b, d)));
}
