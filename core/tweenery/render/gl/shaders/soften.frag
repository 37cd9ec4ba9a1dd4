// Blurs the ground's chart, so that the shadows along single rays run together.

uniform sampler2D u_chart;
uniform float u_reach;  // As a share of its width.

#include "spiral.glsl"

in vec2 v_uv;
out vec4 f_colour;

const int TAPS = 24;

void main() {
    // Deep shadow lies close to what casts it, and stays crisp.
    float open = 1.0 - texture(u_chart, v_uv).r;
    float reach = u_reach * mix(0.2, 1.0, open * open), sum = 0.0;
    vec2 spoke = vec2(1.0, 0.0);
    for (int tap = 0; tap < TAPS; tap++) {
        sum += textureLod(u_chart, v_uv + spoke * reach * pow((float(tap) + 0.5) / float(TAPS), 0.7), 0.0).r;
        spoke = GOLDEN_TURN * spoke;
    }
    f_colour = vec4(sum / float(TAPS));
}
