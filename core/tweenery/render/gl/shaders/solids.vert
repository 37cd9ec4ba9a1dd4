// Places one of many copies of a small solid.

uniform mat4 u_clip;
uniform mat3 u_to_view;

in vec3 in_position;
in vec3 in_normal;
in vec4 in_row0, in_row1, in_row2;
in vec3 in_colour;

out vec3 v_normal;
out vec3 v_corner;  // One at its own corner of the triangle, and so zero along the opposite edge.
flat out vec3 v_colour;

void main() {
    mat3x4 m = mat3x4(in_row0, in_row1, in_row2);
    gl_Position = u_clip * vec4(vec4(in_position, 1.0) * m, 1.0);
    mat3 cofactors = mat3(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
    vec3 normal = in_normal * cofactors;
    v_normal = u_to_view * normal * inversesqrt(max(dot(normal, normal), 1e-36));
    v_corner = vec3(equal(ivec3(gl_VertexID % 3), ivec3(0, 1, 2)));
    v_colour = in_colour;
}
