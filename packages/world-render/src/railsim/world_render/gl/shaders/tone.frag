// The one place where linear light becomes a picture. Hues stay true, as signal colours must.
// Alpha is the brightness that the smoothing of edges goes by.
#include "cover.glsl"
uniform sampler2D light;
uniform sampler2D bloom;
in vec2 screen;
out vec4 colour;

void main() {
    vec2 place = screen * 0.5 + 0.5;
    vec3 value = max(textureLod(light, place, 0.0).rgb, 0.0);
#ifdef SHARPENED
    // Upscaling softens. Staying within the neighbours' range keeps halos off the edges.
    vec3 left = textureLodOffset(light, place, 0.0, ivec2(-1, 0)).rgb, right = textureLodOffset(light, place, 0.0, ivec2(1, 0)).rgb;
    vec3 below = textureLodOffset(light, place, 0.0, ivec2(0, -1)).rgb, above = textureLodOffset(light, place, 0.0, ivec2(0, 1)).rgb;
    vec3 least = min(min(left, right), min(below, above)), most = max(max(left, right), max(below, above));
    value = clamp(2.2 * value - 0.3 * (left + right + below + above), 0.9 * min(least, value), 1.1 * max(most, value));
#endif
#ifdef BLOOM
    value += textureLod(bloom, place, 0.0).rgb * mix(0.09, 0.22, darkness);
#endif
    value *= (1.0 - 0.35 * snow_cover * (1.0 - darkness) * (1.0 - 0.65 * overcast)) * (1.0 - 0.085 * dot(screen, screen));
#ifdef SUN_SHADOWS
    // The eye opens in a cloud's shadow.
    value *= 1.0 + 0.45 * (1.0 - cloud_shadow(vec3(0.0))) * smoothstep(0.0, 0.4, true_sun.y);
#endif
    // In dim light the rods take over, which see no colour.
    float level = luminance(value);
    value = mix(value, level * vec3(0.72, 0.97, 1.5), 0.4 * darkness * fading(0.0, 0.035, level));

    value = mix(value, vec3(level), 0.045);

    const float KNEE = 0.5;
    float peak = max(value.r, max(value.g, max(value.b, KNEE)));
    float squeezed = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    float burnt = peak - squeezed;
    value = mix(vec3(squeezed), value * squeezed / peak, 1.0 / (0.03 * burnt * (1.0 + burnt * (1.0 - darkness)) + 1.0));
    // Close to the sRGB curve, for the price of square roots.
    vec3 root = sqrt(value), fourth = sqrt(root);
    vec3 srgb = max(0.585122 * root + 0.783140 * fourth - 0.368262 * sqrt(fourth), min(12.92 * value, 0.02));
    srgb = mix(srgb, srgb * srgb * (3.0 - 2.0 * srgb), 0.27 - 0.18 * darkness);
    colour = vec4(srgb + (dither(gl_FragCoord.xy) - 0.5) / 255.0, 1.0);
#ifdef BRIGHTNESS_IN_ALPHA
    colour.a = dot(srgb, vec3(0.299, 0.587, 0.114));
#endif
}
