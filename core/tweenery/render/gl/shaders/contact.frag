// Charts how much of the light from all round is kept from the ground.

#include "spiral.glsl"
#include "sky_shadows.glsl"
#include "ground_chart.glsl"

in vec2 v_uv;
out vec4 f_colour;

void main() {
    const vec3 UP = vec3(0.0, 1.0, 0.0);
    vec2 charted = 2.0 * v_uv - 1.0;
    vec3 shares = sky_shares(on_ground(charted), UP, UP, 0.0);
    // What stands on the ground keeps off more than its share, or thin feet would seem to float.
    float kept = 1.0 - shares.x * (1.0 - shares.z);
    f_colour = vec4(kept * (1.0 - smoothstep(0.75, 0.97, length(charted))));
}
