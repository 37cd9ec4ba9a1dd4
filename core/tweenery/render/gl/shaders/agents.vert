// Places a skinned vertex where its agent stands. An instance is a pack of several agents.

uniform mat4 u_clip, u_crowd;
uniform mat3 u_crowd_normals;
uniform sampler2D u_stances;  // Three texels each: place and pose; cosine and sine of the heading, size; tint.
uniform sampler2D u_positions, u_normals;
uniform int u_vertices, u_first_agent, u_pack;

in ivec2 in_member;  // Which agent of the pack, and which vertex of a pose.
in vec4 in_colour;
in vec4 in_outside, in_inside;
in vec2 in_uv0, in_uv1, in_uv2, in_uv3;

out vec3 v_position;
out vec3 v_normal;
out vec4 v_colour;
#if OUTSIDE_PAINT
flat out vec4 v_outside;
#endif
#if INSIDE_PAINT
flat out vec4 v_inside;
#endif
out vec2 v_uv0, v_uv1, v_uv2, v_uv3;

#include "table.glsl"
#ifdef LIT_VERTICES
#define AGENTS
#define IS_FRONT true
#define PIXEL vec2(0.0)
#include "shading.glsl"
uniform float u_eyeward;
#endif

vec3 turned(vec3 own, vec2 heading) {
    return vec3(heading.x * own.x + heading.y * own.z, own.y, heading.x * own.z - heading.y * own.x);
}

void main() {
    int at = 3 * (u_first_agent + gl_InstanceID * u_pack + in_member.x);
    vec4 place = fetch(u_stances, at), turn = fetch(u_stances, at + 1);
    int vertex = int(place.w) * u_vertices + in_member.y;
    v_position = (u_crowd * vec4(turned(fetch(u_positions, vertex).xyz, turn.xy) * turn.z + place.xyz, 1.0)).xyz;
    gl_Position = u_clip * vec4(v_position, 1.0);
    v_normal = u_crowd_normals * turned(fetch(u_normals, vertex).xyz, turn.xy);
    v_normal *= inversesqrt(max(dot(v_normal, v_normal), 1e-36));

    vec4 tint = vec4(fetch(u_stances, at + 2).rgb, 1.0);
#if COLOURS
    v_colour = tint * in_colour;
#else
    v_colour = tint;
#endif
#if OUTSIDE_PAINT
    v_outside = tint * in_outside;
#endif
#if INSIDE_PAINT
    v_inside = tint * in_inside;
#endif
#include "coordinates.glsl"
#ifdef LIT_VERTICES
    v_normal += u_eyeward * normalize(u_eye.xyz - v_position * u_eye.w);
    vec3 light = clamp(toned(shaded(v_base.rgb * v_colour.rgb)), 1e-9, 1.0);
    vec3 srgb = mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
    v_colour = vec4(srgb * srgb, 1.0);  // The square mixes nearly as light does, and its root is cheap.
#endif
}
