// Least-squares fits of the sRGB curves, which need no pow() and are within a step of 8 bits.

vec3 linear_from_srgb(vec3 c) {
    vec3 curve = 0.001912 + c * (0.009114 + c * (0.669449 + c * 0.322720));
    return mix(curve, c / 12.92, lessThan(c, vec3(0.04045)));
}

vec3 srgb_from_linear(vec3 c) {
    vec3 root = sqrt(c);
    vec3 curve = -0.079726 + 0.311028 * sqrt(root) + 0.818767 * root - 0.050485 * c;
    return mix(curve, 12.92 * c, lessThan(c, vec3(0.0031308)));
}
