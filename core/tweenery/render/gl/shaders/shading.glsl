// Shades a surface by the metallic-roughness model, in linear light.
// Each ROLE_MAP is defined, as the number of its set of coordinates, only if the material has that map.
// The shader that includes this declares the point (v_position and so on) and IS_FRONT.

#ifndef LAMPS
#define LAMPS 0
#endif

const float PI = 3.14159265;

uniform vec4 u_eye;  // A point; or for an orthographic view, with w = 0, the direction towards it.
uniform vec3 u_ambient;
uniform float u_studio;
uniform vec3 u_inside_colour;
uniform vec4 u_tint;  // A ghost's colour; or one for wireframes, and how far it replaces their own.

uniform sampler2D u_base_colour_map, u_emission_map, u_metallic_map, u_roughness_map;
uniform sampler2D u_specular_colour_map, u_opacity_map, u_normal_map, u_occlusion_map;
uniform vec4 u_base_colour_placing[2], u_emission_placing[2], u_metallic_placing[2], u_roughness_placing[2];
uniform vec4 u_specular_colour_placing[2], u_opacity_placing[2], u_normal_placing[2], u_occlusion_placing[2];

#ifdef AGENTS
uniform vec4 v_base, v_specular, v_emission, v_strengths;  // A draw of agents has one material.
#endif

vec2 placed(int set, vec4 placing[2]) {
    vec3 uv = vec3(set == 0 ? v_uv0 : set == 1 ? v_uv1 : set == 2 ? v_uv2 : v_uv3, 1.0);
    vec2 at = vec2(dot(placing[0].xyz, uv), dot(placing[1].xyz, uv));
    return mix(at, 1.0 - abs(mod(at, 2.0) - 1.0), vec2(placing[0].w, placing[1].w));
}

#include "spiral.glsl"
#include "toning.glsl"
#if LAMPS > 0
#include "lamps.glsl"
#endif
#ifdef SKY_PASS
#include "sky_shadows.glsl"
#include "ground_chart.glsl"
#elif defined(SKY_SHADOWS)
#include "sky_shares.glsl"
#endif

uniform vec4 u_depth_plane;  // From a point to its metres in front of the camera.

float fifth(float x) {
    float square = x * x;
    return square * square * x;
}

#ifdef PANORAMA
#include "latlong.glsl"

uniform sampler2D u_glossy, u_matt;
uniform mat3 u_turn;

vec3 studio_on(vec3 normal) {
    return textureLod(u_matt, latlong(u_turn * normal), 0.0).rgb;
}

vec3 studio_along(vec3 ray, float roughness) {
    return textureLod(u_glossy, latlong(u_turn * ray), min(10.0 * roughness, 1.0 + 5.0 * roughness)).rgb;
}
#else
// The plain studio is a pale ceiling over a dark floor, with a soft box on either side.
const vec3 KEY_BOX = vec3(-0.48, 0.6, 0.64);
const vec3 RIM_BOX = vec3(0.8, 0.36, -0.48);

vec3 studio_on(vec3 normal) {
    return vec3(0.29, 0.3, 0.32) + vec3(0.11, 0.12, 0.14) * normal.y + 0.07 * abs(dot(normal, RIM_BOX));
}

vec3 studio_along(vec3 ray, float roughness) {
    float blur = 0.02 + roughness * roughness;
    vec3 room = mix(vec3(0.16, 0.15, 0.14), vec3(0.5, 0.53, 0.58), smoothstep(-blur - 0.1, blur + 0.1, ray.y));
    float boxes = smoothstep(0.93 - blur, 0.93 + 0.07 * roughness + 0.01, dot(ray, KEY_BOX))
                + smoothstep(0.95 - blur, 0.95 + 0.05 * roughness + 0.01, dot(ray, RIM_BOX)) * 0.6;
    return room + boxes * 0.2 / (0.08 + blur);
}
#endif

#if LAMPS > 0
vec3 lamplight(vec3 flat_normal, vec3 normal, vec3 to_eye, vec3 diffuse, vec3 head_on, float glancing, float slope) {
    vec3 sum = vec3(0.0);
    float facing_eye = max(dot(normal, to_eye), 1e-4);
#ifdef SHADOWS
    // In a loop of their own: software OpenGL would look a shadow up for every lamp, and discard most.
    float shares[SHADOWS];
    for (int lamp = 0; lamp < SHADOWS; lamp++) shares[lamp] = unshadowed(lamp, v_position, flat_normal);
#endif
    for (int lamp = 0; lamp < LAMPS; lamp++) {
        vec4 incoming = arrival(lamp, v_position), power = u_lamps[3 * lamp + 2];
        vec3 to_lamp = incoming.xyz;
        float arriving = incoming.w;
#ifdef SHADOWS
        if (lamp < SHADOWS) arriving *= shares[min(lamp, SHADOWS - 1)];
#endif
        vec3 halfway = normalize(to_lamp + to_eye);
        float facing = max(dot(normal, to_lamp), 0.0), aligned = max(dot(normal, halfway), 0.0);
        float spread = aligned * aligned * (slope * slope - 1.0) + 1.0;
        float masking = mix(2.0 * facing * facing_eye, facing + facing_eye, slope);
        float highlight = 0.5 * slope * slope / max(spread * spread * masking, 1e-12);
        vec3 reflected = mix(head_on, vec3(glancing), fifth(1.0 - clamp(dot(halfway, to_eye), 0.0, 1.0)));
        sum += (diffuse * (1.0 - reflected) + reflected * highlight) * power.rgb * (arriving * facing / PI);
    }
    return sum;
}
#endif

vec3 mapped_normal(vec3 normal) {
#ifdef NORMAL_MAP
    // The tangents come from how the coordinates change across the screen, so meshes need none.
    vec2 uv = placed(NORMAL_MAP, u_normal_placing);
    vec2 uv_x = dFdx(uv), uv_y = dFdy(uv);
    vec3 along_x = dFdx(v_position), along_y = dFdy(v_position);
    float turn = sign(uv_x.x * uv_y.y - uv_x.y * uv_y.x);
    vec3 right = (along_x * uv_y.y - along_y * uv_x.y) * turn;
    vec3 up = (along_x * uv_y.x - along_y * uv_x.x) * turn;
    vec3 bump = texture(u_normal_map, uv).xyz * 2.0 - 1.0;
    right -= normal * dot(normal, right);
    up -= normal * dot(normal, up);
    if (length(right) > 0.0 && length(up) > 0.0) {
        return normalize((normalize(right) * bump.x + normalize(up) * bump.y) * v_strengths.y + normal * bump.z);
    }
#endif
    return normal;
}

vec3 outward_normal(vec3 to_eye, float side) {
#if NORMALS
    return normalize(v_normal + 1e-12);
#else
    vec3 across = normalize(cross(normalize(dFdx(v_position)), normalize(dFdy(v_position))));
    return across * (dot(across, to_eye) < 0.0 ? -side : side);
#endif
}

vec3 shaded(vec3 base) {
    vec3 specular = v_specular.rgb, emission = v_emission.rgb;
    float metallic = v_specular.a, roughness = v_emission.a, open = 1.0;
#ifdef PLAIN
    // With these known, much of what follows folds away.
    specular = vec3(1.0), emission = vec3(0.0), metallic = 0.0;
#endif
#ifdef SPECULAR_COLOUR_MAP
    specular *= texture(u_specular_colour_map, placed(SPECULAR_COLOUR_MAP, u_specular_colour_placing)).rgb;
#endif
#ifdef EMISSION_MAP
    emission *= texture(u_emission_map, placed(EMISSION_MAP, u_emission_placing)).rgb;
#endif
#ifdef METALLIC_MAP
    metallic *= texture(u_metallic_map, placed(METALLIC_MAP, u_metallic_placing)).b;
#endif
#ifdef ROUGHNESS_MAP
    roughness *= texture(u_roughness_map, placed(ROUGHNESS_MAP, u_roughness_placing)).g;
#endif
#ifdef OCCLUSION_MAP
    open = mix(1.0, texture(u_occlusion_map, placed(OCCLUSION_MAP, u_occlusion_placing)).r, v_strengths.z);
#endif

    vec3 to_eye = normalize(u_eye.xyz - v_position * u_eye.w);
    float side = IS_FRONT ? 1.0 : -1.0;
    vec3 outward = outward_normal(to_eye, side);
    vec3 normal = mapped_normal(outward) * side;

    roughness = max(roughness, 0.06);
    vec3 diffuse = base * (1.0 - metallic);
    vec3 head_on = mix(min(0.04 * specular, 1.0), base, metallic);
    float glancing = min(25.0 * max(head_on.r, max(head_on.g, head_on.b)) + metallic, 1.0);
    float grazing = fifth(1.0 - clamp(dot(normal, to_eye), 0.0, 1.0));
    vec3 reflected = mix(head_on, max(head_on, glancing * (1.0 - roughness)), grazing);
    vec2 studio = vec2(u_studio);
#ifdef SKY_SHADOWS
    // Shapes hand some of the light on that they keep off, and the paler they are, the more.
    float pixel = min(length(dFdx(v_position)), length(dFdy(v_position)));
    vec2 shares = gathered_shares(dot(u_depth_plane, vec4(v_position, 1.0)), pixel);
    studio *= mix(shares, vec2(1.0), 0.1 + 0.25 * min(max(base.r, max(base.g, base.b)), 1.0));
#endif
    vec3 colour = diffuse * (1.0 - reflected) * (studio.x * studio_on(normal) + u_ambient)
                + reflected * (studio.y * studio_along(reflect(-to_eye, normal), roughness) + u_ambient);
    colour = colour * open + emission;
#if LAMPS > 0
    colour += lamplight(outward * side, normal, to_eye, diffuse, head_on, glancing, roughness * roughness);
#endif
    return colour;
}
