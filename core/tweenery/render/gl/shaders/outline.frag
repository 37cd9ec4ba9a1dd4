// Colours the pixels that lie outside the mask but near it.

uniform sampler2D u_mask;
uniform vec2 u_reach;
uniform vec3 u_colour;

in vec2 v_uv;
out vec4 f_colour;

void main() {
    vec2 other = vec2(u_reach.x, -u_reach.y);
    float near = texture(u_mask, v_uv + u_reach).r + texture(u_mask, v_uv - u_reach).r
               + texture(u_mask, v_uv + other).r + texture(u_mask, v_uv - other).r;
    f_colour = vec4(u_colour, min(near, 1.0) * (1.0 - texture(u_mask, v_uv).r));
}
