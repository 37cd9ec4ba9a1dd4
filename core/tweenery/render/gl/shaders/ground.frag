// The ground is black, and as opaque as the share of its light that shapes keep from it.

#include "spiral.glsl"
#include "ground_chart.glsl"
#if LAMPS > 0
#include "lamps.glsl"
#endif

uniform float u_sky_light;  // What falls on it from all round.

in vec3 v_position;
out vec4 f_colour;

void main() {
    float whole = u_sky_light, kept = whole * textureLod(u_chart, 0.5 + 0.5 * on_chart(v_position), 0.0).r;
#if LAMPS > 0
    for (int lamp = 0; lamp < LAMPS; lamp++) {
        vec4 arriving = arrival(lamp, v_position);
        whole += arriving.w * max(arriving.y, 0.0) * dot(u_lamps[3 * lamp + 2].rgb, vec3(0.10610330));
    }
#endif
#ifdef SHADOWS
    for (int lamp = 0; lamp < SHADOWS; lamp++) {
        vec4 arriving = arrival(lamp, v_position);
        float light = arriving.w * max(arriving.y, 0.0) * dot(u_lamps[3 * lamp + 2].rgb, vec3(0.10610330));
        kept += light * (1.0 - unshadowed(lamp, v_position, vec3(0.0, 1.0, 0.0)));
    }
#endif
    f_colour = vec4(0.0, 0.0, 0.0, u_darkness * kept / max(whole, 1e-12));
}
