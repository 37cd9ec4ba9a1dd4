// The light that reaches a point from each lamp, and the shadows of the first SHADOWS of them.
// Bit n is set in SUNS if lamp n is directional, in CUBES if it has six shadow maps, and in SOFT if they blur.

// Three for each lamp: position and inverse range; direction and cone slope; power and cone offset.
uniform vec4 u_lamps[3 * LAMPS];

// The direction towards a lamp, and the share of its power that arrives.
vec4 arrival(int lamp, vec3 point) {
    vec4 place = u_lamps[3 * lamp], aim = u_lamps[3 * lamp + 1];
    if (((SUNS >> lamp) & 1) == 1) return vec4(-aim.xyz, 1.0);
    vec3 offset = place.xyz - point;
    float square = max(dot(offset, offset), 1e-12);
    float nearness = inversesqrt(square);
    vec3 to_lamp = offset * nearness;
    float spent = square * place.w * place.w;
    float cone = clamp(u_lamps[3 * lamp + 2].w - dot(aim.xyz, to_lamp) * aim.w, 0.0, 1.0);
    return vec4(to_lamp, cone * cone * max(1.0 - spent * spent, 0.0) * nearness * nearness);
}

#ifdef SHADOWS
uniform sampler2DShadow u_shadow;
uniform sampler2D u_shadow_depths;  // The same texture, read without comparing.
uniform mat4 u_shadow_matrices[SHADOW_FACES];
uniform vec4 u_shadow_cells[SHADOWS];   // The corner and the side of its part of the texture; its first matrix.
uniform vec3 u_shadow_texels[SHADOWS];  // The size in the world at the lamp, its growth with distance, the size in the map.
uniform vec4 u_shadow_lenses[SHADOWS];  // Near, far, the depth of the nearest shape, and the lamp's radius or its tangent.
uniform int u_shadow_taps;

// `seen` is a point in the map; `tile` the corners of that picture.
float hard_shadow(int lamp, vec4 seen, vec4 tile) {
    vec3 at = seen.xyz / seen.w;
    at.z = min(at.z, 1.0);
    vec2 step = vec2(0.9, 0.4) * (u_shadow_taps > 1 ? u_shadow_texels[lamp].z : 0.0);
    float lit = 0.0;
    for (int tap = 0; tap < u_shadow_taps; tap++) {
        lit += textureLod(u_shadow, vec3(at.xy + step, at.z), 0.0);
        step = vec2(-step.y, step.x);
    }
    return seen.w > 0.0 && at.xy == clamp(at.xy, tile.xy, tile.zw) ? lit / float(u_shadow_taps) : 1.0;
}

#if SOFT
float metres_deep(int lamp, float z) {
    float near = u_shadow_lenses[lamp].x, far = u_shadow_lenses[lamp].y;
    return ((SUNS >> lamp) & 1) == 1 ? mix(near, far, z) : near * far / (far - z * (far - near));
}

// The radius of the half-shadow that something at one depth throws on something at another.
float penumbra(int lamp, float caster, float receiver) {
    return u_shadow_lenses[lamp].w * max(receiver - caster, 0.0) / (((SUNS >> lamp) & 1) == 1 ? 1.0 : caster);
}

vec3 in_tile(vec4 seen, vec4 tile) {
    vec3 at = seen.xyz / max(seen.w, 1e-9);
    return vec3(clamp(at.xy, tile.xy, tile.zw), min(at.z, 1.0));
}

// Finds how far off the casters are, and averages over the half-shadow that they throw.
// `plane` moves `seen` by metres across the light, along the surface, so that a slope does not shadow itself.
float soft_shadow(int lamp, vec4 seen, vec4 tile, mat2x4 plane, float texel) {
    bool is_sun = ((SUNS >> lamp) & 1) == 1;
    float depth = is_sun ? metres_deep(lamp, seen.z) : seen.w;
    float nearest = is_sun ? u_shadow_lenses[lamp].z : max(u_shadow_lenses[lamp].z, 0.4 * depth);
    float reach = penumbra(lamp, nearest, depth) + texel;
    vec2 at = seen.xy / seen.w;
    float astray = distance(at, clamp(at, tile.xy, tile.zw)) / u_shadow_texels[lamp].z * texel;
    int taps = seen.w > 0.0 && astray < reach ? 8 + 6 * u_shadow_taps : 0;
    vec2 spoke = first_spoke(), found = vec2(0.0);
    for (int tap = 0; tap < taps; tap++) {
        // Closer together in the middle, where thin casters and those in contact are.
        float share = float(tap) / float(taps), radius = reach * share;
        vec3 probe = in_tile(seen + plane * spoke * radius, tile);
        float z = textureLod(u_shadow_depths, probe.xy, 0.0).r;
        float width = penumbra(lamp, metres_deep(lamp, z), depth) + texel;
        if (z < probe.z && radius < 1.5 * width) found += vec2(width, 1.0) * (share + 0.02) / (width * width);
        spoke = GOLDEN_TURN * spoke;
    }
    taps = found.y > 0.0 ? 16 * u_shadow_taps : 0;
    float width = found.x / max(found.y, 1e-30), lit = 0.0;
    for (int tap = 0; tap < taps; tap++) {
        float radius = width * sqrt((float(tap) + 0.5) / float(taps));
        lit += textureLod(u_shadow, in_tile(seen + plane * spoke * radius, tile), 0.0);
        spoke = GOLDEN_TURN * spoke;
    }
    return taps > 0 ? lit / float(taps) : 1.0;
}
#endif

float unshadowed(int lamp, vec3 point, vec3 normal) {
    vec3 offset = ((SUNS >> lamp) & 1) == 1 ? -u_lamps[3 * lamp + 1].xyz : u_lamps[3 * lamp].xyz - point;
    vec3 to_lamp = normalize(offset);
    vec4 cell = u_shadow_cells[lamp];
    float texel = u_shadow_texels[lamp].x + u_shadow_texels[lamp].y * length(offset);
    int face = 0;
    vec4 tile = vec4(0.002, 0.002, 0.998, 0.998);
#if CUBES
    if (((CUBES >> lamp) & 1) == 1) {
        vec3 away = abs(to_lamp);
        int axis = away.x >= max(away.y, away.z) ? 0 : away.y >= away.z ? 1 : 2;
        face = 2 * axis + int(to_lamp[axis] > 0.0);
        tile = (tile + vec2(face % 3, face / 3).xyxy) / vec4(3.0, 2.0, 3.0, 2.0);
    }
#endif
    tile = cell.xyxy + tile * cell.z;
    mat4 matrix = u_shadow_matrices[(SHADOWS > 1 ? int(cell.w) : 0) + face];
    vec4 seen = matrix * vec4(point + (2.0 * normal + 0.7 * to_lamp) * texel, 1.0);
#if SOFT
    if (((SOFT >> lamp) & 1) == 1) {
        vec3 level = cross(normal, to_lamp);
        level = normalize(dot(level, level) > 1e-8 ? level : cross(to_lamp, vec3(0.48, 0.6, 0.64)));
        vec3 sloping = cross(to_lamp, level);
        sloping -= to_lamp * dot(sloping, normal) / max(dot(to_lamp, normal), 0.15);
        return soft_shadow(lamp, seen, tile, mat2x4(matrix * vec4(level, 0.0), matrix * vec4(sloping, 0.0)), texel);
    }
#endif
    return hard_shadow(lamp, seen, tile);
}
#endif
