// The shadows of the light from all round, from a small depth map along each of many rays.

uniform sampler2DShadow u_sky_shadow;
uniform vec4 u_sky_rays[64];  // A direction towards the light, and its weight.
uniform int u_sky_columns;    // The maps fill a square.
uniform vec4 u_sky_ball;      // The middle and the radius of what they see.
uniform float u_sky_texel;    // As a share of that radius.

// How much light gets through: of what falls on a surface, and of what it mirrors.
vec2 sky_shares(vec3 point, vec3 normal, vec3 mirrored, float lift) {
    vec3 place = (point - u_sky_ball.xyz) / u_sky_ball.w + normal * lift * u_sky_texel;
    vec2 lit = vec2(1e-4), whole = lit, spoke = first_spoke() * u_sky_texel;
    for (int index = 0; index < u_sky_columns * u_sky_columns; index++) {
        vec4 ray = u_sky_rays[index];
        vec3 right = normalize(vec3(ray.z, 0.0, -ray.x));
        vec2 across = vec2(dot(place, right), -dot(place, cross(ray.xyz, right))) + spoke;
        vec2 at = (0.5 + 0.5 * clamp(across, -0.99, 0.99) + vec2(index % u_sky_columns, index / u_sky_columns));
        float depth = min(0.5 - 0.5 * (dot(place, ray.xyz) + lift * u_sky_texel), 1.0);
        float aligned = max(dot(mirrored, ray.xyz), 0.0);
        aligned *= aligned;
        vec2 weights = ray.w * max(dot(normal, ray.xyz), 0.0) * vec2(1.0, aligned * aligned + 0.01);
        lit += weights * textureLod(u_sky_shadow, vec3(at / float(u_sky_columns), depth), 0.0);
        whole += weights;
        spoke = GOLDEN_TURN * spoke;
    }
    return lit / whole;
}
