// One step down or up a pyramid of ever smaller pictures. The first keeps only what is bright.
#include "frame.glsl"
uniform sampler2D source;
in vec2 screen;
out vec4 colour;

vec3 tap(float across, float up) {
    vec3 light = textureLod(source, screen * 0.5 + 0.5 + vec2(across, up) / vec2(textureSize(source, 0)), 0.0).rgb;
#ifdef FIRST
    float peak = max(light.r, max(light.g, light.b)) + 1e-4, threshold = mix(1.1, 0.22, darkness);
    light = clamp(light * min(peak * peak / (peak + 2.0 * threshold), 12.0) / peak * smoothstep(0.0, 2.0 * threshold, peak), 0.0, 12.0);
#endif
    return light;
}

void main() {
    vec3 corners = tap(-1.0, -1.0) + tap(1.0, -1.0) + tap(-1.0, 1.0) + tap(1.0, 1.0);
#ifdef UP
    vec3 sides = tap(-1.0, 0.0) + tap(1.0, 0.0) + tap(0.0, -1.0) + tap(0.0, 1.0);
    colour = vec4(0.8 * (corners + 2.0 * sides + 4.0 * tap(0.0, 0.0)) / 16.0, 0.0);
#else
    colour = vec4((corners + 2.0 * tap(0.0, 0.0)) / 6.0, 1.0);
#endif
}
