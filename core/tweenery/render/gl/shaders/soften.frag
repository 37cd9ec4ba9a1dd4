// Blurs the ground's chart, so that its pattern of 4 x 4 and the shadows along single rays run together.

uniform sampler2D u_chart;
uniform float u_reach;  // As a share of its width.

#include "spiral.glsl"

in vec2 v_uv;
out vec4 f_colour;

const int TAPS = 16;

// The mean of the 4 x 4 texels nearest to a place.
float block(vec2 uv) {
    vec2 size = vec2(textureSize(u_chart, 0));
    vec4 at = (floor(uv * size + 0.5).xyxy + vec4(-1.0, -1.0, 1.0, 1.0)) / size.xyxy;
    return 0.25 * (textureLod(u_chart, at.xy, 0.0).r + textureLod(u_chart, at.zy, 0.0).r
                 + textureLod(u_chart, at.xw, 0.0).r + textureLod(u_chart, at.zw, 0.0).r);
}

void main() {
    // Deep shadow lies close to what casts it, and stays crisp.
    float open = 1.0 - block(v_uv);
    float reach = u_reach * mix(0.1, 1.0, open * open * open), sum = 0.0;
    vec2 spoke = vec2(1.0, 0.0);
    for (int tap = 0; tap < TAPS; tap++) {
        sum += block(v_uv + spoke * reach * (float(tap) + 0.5) / float(TAPS));
        spoke = GOLDEN_TURN * spoke;
    }
    f_colour = vec4(sum / float(TAPS));
}
