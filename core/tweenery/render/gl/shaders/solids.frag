// Lit from the viewer's upper left whatever the shot's lights are, so that the form always reads.

uniform float u_edge;  // Pixels of dark edge round each triangle. With none, the rim is dark.

in vec3 v_normal;
in vec3 v_corner;
flat in vec3 v_colour;
out vec4 f_colour;

void main() {
    vec3 normal = normalize(v_normal);
    float light = 0.2 + 0.2 * abs(normal.z) + 0.8 * max(dot(normal, normalize(vec3(-0.5, 0.6, 0.6))), 0.0);
    // Edges and rims fade on what is only a few pixels across, which they would swallow.
    vec3 steps = max(fwidth(v_corner), 1e-6), pixels = v_corner / steps;
    float across = 1.0 / max(steps.x, max(steps.y, steps.z));
    float edge = clamp(u_edge - min(pixels.x, min(pixels.y, pixels.z)), 0.0, 1.0) * smoothstep(1.5, 5.0, across);
    if (u_edge == 0.0) {
        edge = smoothstep(0.35, 0.65, 1.0 - abs(normal.z)) * (1.0 - smoothstep(0.6, 1.2, length(fwidth(normal.xy))));
    }
    f_colour = vec4(v_colour * light * (1.0 - 0.85 * edge), 1.0);
}
