// Exposure and the tone curve, as in render/toning.py. TONE is defined only if there is either.

uniform float u_gain;
uniform vec4 u_tone;  // The neutral curve's knee and bleaching; the filmic one's toe and middle.

vec3 toned(vec3 light) {
#ifdef TONE
    light = max(light * u_gain, 0.0);
#if TONE == 1
    float knee = u_tone.x, peak = max(max(light.r, light.g), max(light.b, knee));
    float shown = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    light = shown * mix(vec3(1.0), light / peak, 1.0 / (1.0 + u_tone.y * (peak - shown)));
#elif TONE == 2
    vec3 raised = pow(light / u_tone.w + 1e-12, vec3(u_tone.z));
    light = raised / (1.0 + raised);
#endif
#endif
    return light;
}
