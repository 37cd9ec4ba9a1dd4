// Morphs, skins and places a vertex, and hands its material on.

uniform mat4 u_clip;
uniform sampler2D u_matrices;   // Three texels each: the rows of a 3x4 transform.
uniform sampler2D u_materials;  // Four texels each.
uniform sampler2D u_weights;
uniform sampler2D u_morphs;     // For each target and vertex: the offset of position, then of normal.
uniform int u_morph_targets;
uniform int u_vertices;

in ivec3 in_item;  // First matrix, material, first morph weight.
in vec3 in_position;
in vec3 in_normal;
in vec4 in_colour;
in vec4 in_outside, in_inside;  // Paint, and how far it covers.
in vec2 in_uv0, in_uv1, in_uv2, in_uv3;
in vec4 in_joints0, in_weights0, in_joints1, in_weights1;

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
flat out vec4 v_base;      // Colour, opacity.
flat out vec4 v_specular;  // Colour, metallic.
flat out vec4 v_emission;  // Colour, roughness.
flat out vec4 v_strengths; // Alpha cut-off, normal map, occlusion map.

#include "table.glsl"

mat3x4 rows(int matrix) {
    int at = 3 * (in_item.x + matrix);
    return mat3x4(fetch(u_matrices, at), fetch(u_matrices, at + 1), fetch(u_matrices, at + 2));
}

mat3x4 blended_rows(vec4 joints, vec4 weights) {
    ivec4 j = ivec4(joints);
    return weights.x * rows(j.x) + weights.y * rows(j.y) + weights.z * rows(j.z) + weights.w * rows(j.w);
}

void main() {
    vec3 position = in_position;
#if NORMALS
    vec3 normal = in_normal;
#else
    vec3 normal = vec3(0.0);
#endif

#if MORPHS
    for (int target = 0; target < u_morph_targets; target++) {
        float weight = fetch(u_weights, in_item.z + target).x;
        int at = 2 * (target * u_vertices + gl_VertexID);
        position += weight * fetch(u_morphs, at).xyz;
        normal += weight * fetch(u_morphs, at + 1).xyz;
    }
#endif

#if JOINT_SETS == 0
    mat3x4 m = rows(0);
#elif JOINT_SETS == 1
    mat3x4 m = blended_rows(in_joints0, in_weights0);
#else
    mat3x4 m = blended_rows(in_joints0, in_weights0) + blended_rows(in_joints1, in_weights1);
#endif

    v_position = vec4(position, 1.0) * m;
    gl_Position = u_clip * vec4(v_position, 1.0);

    // The cofactors carry a normal as the inverse transpose does, except that they mirror it too.
    mat3 cofactors = mat3(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
    normal = normal * cofactors * (dot(m[0].xyz, cofactors[0]) < 0.0 ? -1.0 : 1.0);
    v_normal = normal * inversesqrt(max(dot(normal, normal), 1e-36));

    v_base = fetch(u_materials, 4 * in_item.y);
    v_specular = fetch(u_materials, 4 * in_item.y + 1);
    v_emission = fetch(u_materials, 4 * in_item.y + 2);
    v_strengths = fetch(u_materials, 4 * in_item.y + 3);
#if COLOURS
    v_colour = in_colour;
#endif
#if OUTSIDE_PAINT
    v_outside = in_outside;
#endif
#if INSIDE_PAINT
    v_inside = in_inside;
#endif
#include "coordinates.glsl"
}
