uniform float u_width;

in vec4 g_colour;
in vec2 g_across;
out vec4 f_colour;

void main() {
    float covered = clamp(0.5 * u_width + 0.5 - abs(g_across.x / g_across.y), 0.0, 1.0);
    f_colour = vec4(g_colour.rgb, g_colour.a * covered);
}
