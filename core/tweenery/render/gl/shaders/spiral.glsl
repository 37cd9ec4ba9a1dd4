// Taps lie on a sunflower's spiral, which is turned from pixel to pixel so that they leave grain and no bands.

const mat2 GOLDEN_TURN = mat2(-0.73736888, 0.67549029, -0.67549029, -0.73736888);

#ifndef PIXEL
#define PIXEL gl_FragCoord.xy
#endif

vec2 first_spoke() {
    float angle = 6.2831853 * fract(dot(PIXEL, vec2(0.75487767, 0.56984029)));
    return vec2(cos(angle), sin(angle));
}
