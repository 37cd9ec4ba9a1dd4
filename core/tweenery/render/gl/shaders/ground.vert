// A level square that reaches far beyond any shadow.

uniform mat4 u_clip;
uniform vec4 u_ground;

out vec3 v_position;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    v_position = u_ground.xyz + 60.0 * u_ground.w * vec3(corner.x, 0.0, corner.y);
    gl_Position = u_clip * vec4(v_position, 1.0);
}
