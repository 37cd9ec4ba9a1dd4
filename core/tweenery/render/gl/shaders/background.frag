// The panorama behind everything.

#include "latlong.glsl"
#include "toning.glsl"

uniform sampler2D u_sharp, u_glossy;
uniform mat3 u_rays;
uniform float u_level, u_studio;

in vec2 v_uv;
out vec4 f_colour;

// A cubic B-spline from four bilinear taps. A level is magnified so much that its texels would show.
vec3 smoothed(vec2 uv, float level) {
    vec2 size = vec2(textureSize(u_glossy, 0)) / exp2(level), at = uv * size - 0.5, t = fract(at), s = 1.0 - t;
    vec2 second = 4.0 - 3.0 * t * t * (1.0 + s), low = s * s * s + second, high = 6.0 - low;
    vec4 taps = (floor(at).xyxy + vec4(second / low - 0.5, t * t * t / high + 1.5)) / size.xyxy;
    high /= 6.0;
    return mix(
        mix(textureLod(u_glossy, taps.xy, level).rgb, textureLod(u_glossy, taps.zy, level).rgb, high.x),
        mix(textureLod(u_glossy, taps.xw, level).rgb, textureLod(u_glossy, taps.zw, level).rgb, high.x),
        high.y
    );
}

void main() {
    vec2 uv = latlong(normalize(u_rays * vec3(2.0 * v_uv - 1.0, 1.0)));
    float level = floor(u_level);
#if SHARP
    vec3 light = textureLod(u_sharp, uv, 0.0).rgb;
#else
    vec3 light = smoothed(uv, level);
#endif
#if BLURRED
    light = mix(light, smoothed(uv, level + 1.0), u_level - level);
#endif
    f_colour = vec4(toned(u_studio * light), 1.0);
}
