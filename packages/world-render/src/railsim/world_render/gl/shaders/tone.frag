// The one place where linear light becomes a picture. Hues stay true, as signal colours must.
uniform sampler2D light;
in vec2 screen;
out vec4 colour;

void main() {
    vec3 value = max(texture(light, screen * 0.5 + 0.5).rgb, 0.0);
    float peak = max(value.r, max(value.g, value.b));
    const float KNEE = 0.7;
    if (peak > KNEE) {
        float squeezed = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
        value = mix(vec3(squeezed), value * squeezed / peak, 1.0 / (0.035 * (peak - squeezed) + 1.0));
    }
    vec3 srgb = mix(12.92 * value, 1.055 * pow(value, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, value));
    srgb = mix(srgb, srgb * srgb * (3.0 - 2.0 * srgb), 0.22);
    float dither = fract(52.9829 * fract(dot(gl_FragCoord.xy, vec2(0.0671106, 0.00583715)))) - 0.5;
    colour = vec4(srgb + dither / 255.0, 1.0);
}
