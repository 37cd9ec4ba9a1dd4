// Colours a fragment of a surface, for a picture or for one of the passes that lead to it.

in vec3 v_position;
in vec3 v_normal;
in vec4 v_colour;
#if OUTSIDE_PAINT
flat in vec4 v_outside;
#endif
#if INSIDE_PAINT
flat in vec4 v_inside;
#endif
in vec2 v_uv0, v_uv1, v_uv2, v_uv3;
#ifndef AGENTS
flat in vec4 v_base, v_specular, v_emission, v_strengths;
#endif

out vec4 f_colour;

#ifdef LIT_VERTICES
void main() {
    f_colour = vec4(sqrt(max(v_colour.rgb, 0.0)), 1.0);  // As sRGB, which the target must take as it is.
}
#else
#define IS_FRONT gl_FrontFacing
#include "shading.glsl"

void main() {
    vec4 varied = vec4(1.0);
#if COLOURS || defined(AGENTS)
    varied *= v_colour;
#endif
#ifdef BASE_COLOUR_MAP
    varied *= texture(u_base_colour_map, placed(BASE_COLOUR_MAP, u_base_colour_placing));
#endif
#ifdef OPACITY_MAP
    varied.a *= texture(u_opacity_map, placed(OPACITY_MAP, u_opacity_placing)).a;
#endif
    vec3 base = v_base.rgb * varied.rgb;
#if OUTSIDE_PAINT
    if (gl_FrontFacing) base = mix(base, v_outside.rgb, v_outside.a);
#endif
#if INSIDE_COLOUR
    if (!gl_FrontFacing) base = u_inside_colour;
#endif
#if INSIDE_PAINT
    if (!gl_FrontFacing) base = mix(base, v_inside.rgb, v_inside.a);
#endif
    float opacity = v_base.a;
#if MASK
    if (opacity * varied.a < v_strengths.x) discard;
    opacity = 1.0;
#elif BLEND
    opacity *= varied.a;
#endif

#ifdef COVERAGE
    f_colour = vec4(1.0);
#elif defined(SKY_PASS)
    vec3 to_eye = normalize(u_eye.xyz - v_position * u_eye.w);
    float side = gl_FrontFacing ? 1.0 : -1.0;
    vec3 normal = side * outward_normal(to_eye, side);
    vec2 shares = sky_shares(v_position, normal, reflect(-to_eye, normal), 1.8).xy;
    // Less light comes up from where the ground is in shadow.
    vec3 downward = normalize(normal - vec3(0.0, 1.5, 0.0));
    shares.x *= 1.0 - (0.5 - 0.5 * normal.y) * ground_shade(v_position, downward);
    shares.y *= 1.0 - ground_shade(v_position, reflect(-to_eye, normal));
    f_colour = vec4(shares, dot(u_depth_plane, vec4(v_position, 1.0)), 1.0);
#elif defined(GHOST)
    // Stronger towards the rim, so that the outline reads and what is behind still shows.
    vec3 across = NORMALS == 1 ? v_normal : cross(normalize(dFdx(v_position)), normalize(dFdy(v_position)));
    float facing = abs(dot(normalize(across + 1e-12), normalize(u_eye.xyz - v_position * u_eye.w)));
    f_colour = vec4(u_tint.rgb, gl_FrontFacing ? u_tint.a * (1.0 - 0.65 * facing) : 0.0);
#elif WIRE
    f_colour = vec4(mix(0.15 + 0.6 * base, u_tint.rgb, u_tint.a), 1.0);
#elif UNLIT
    f_colour = vec4(base, opacity);
#else
    f_colour = vec4(toned(shaded(base)), opacity);
#endif
}
#endif
