// Skins one vertex in one pose. The texels hold pose after pose, as a table does.

uniform sampler2D u_rest;   // For each vertex: position, normal, and each set of joints and their weights.
uniform sampler2D u_bones;  // Three texels each: the rows of a 3x4 transform.
uniform int u_vertices, u_bone_count, u_poses;

layout(location = 0) out vec4 f_position;
layout(location = 1) out vec4 f_normal;

#include "table.glsl"

mat3x4 rows(int bone) {
    return mat3x4(fetch(u_bones, 3 * bone), fetch(u_bones, 3 * bone + 1), fetch(u_bones, 3 * bone + 2));
}

void main() {
    int texel = int(gl_FragCoord.x) + (int(gl_FragCoord.y) << 11), pose = texel / u_vertices;
    int at = (texel - pose * u_vertices) * (2 + 2 * JOINT_SETS), first = min(pose, u_poses - 1) * u_bone_count;
    mat3x4 m = mat3x4(0.0);
    for (int pull = 0; pull < PULLS; pull++) {
        int set = at + 2 + 2 * (pull >> 2);
        m += fetch(u_rest, set + 1)[pull & 3] * rows(first + int(fetch(u_rest, set)[pull & 3]));
    }
    f_position = vec4(vec4(fetch(u_rest, at).xyz, 1.0) * m, 1.0);

    // The cofactors carry a normal as the inverse transpose does, except that they mirror it too.
    mat3 cofactors = mat3(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
    vec3 normal = fetch(u_rest, at + 1).xyz * cofactors * (dot(m[0].xyz, cofactors[0]) < 0.0 ? -1.0 : 1.0);
    f_normal = vec4(normal * inversesqrt(max(dot(normal, normal), 1e-36)), 0.0);
}
