#include "light.glsl"
#include "grazing.glsl"
uniform sampler2D noise;
uniform sampler2D grass;
in vec3 position;
in vec3 normal;
in vec4 cover;  // field coordinates, distance from the track, woodland
out vec4 colour;

// Linear colour, and how strongly the drill rows show.
const vec4 CROPS[8] = vec4[](
    vec4(0.085, 0.140, 0.034, 0.0), vec4(0.330, 0.255, 0.090, 0.7),
    vec4(0.060, 0.118, 0.032, 1.0), vec4(0.125, 0.165, 0.045, 0.1),
    vec4(0.150, 0.105, 0.062, 0.9), vec4(0.215, 0.215, 0.065, 0.7),
    vec4(0.095, 0.160, 0.045, 0.6), vec4(0.105, 0.140, 0.040, 0.0));

float chance(vec2 cell) {
    uvec2 bits = uvec2(ivec2(cell) + 40000) * uvec2(1597334673u, 3812015801u);
    return float(((bits.x ^ bits.y) * 1597334673u) >> 8) / 16777216.0;
}

// A line every whole `phase`, fading out where a pixel spans several.
float stripes(float phase, float width) {
    float blur = fwidth(phase);
    float line = 1.0 - smoothstep(width - blur, width + blur, abs(fract(phase) - 0.5));
    return mix(line, 2.0 * width, smoothstep(0.15, 0.6, blur));
}

void main() {
    // Three scales, turned against each other, so that no repeat shows.
    vec2 place = position.xz + wrapped_eye.xz;
    vec4 broad = texture(noise, place / 1024.0);
    vec4 patches = texture(noise, mat2(2.0, 1.0, -1.0, 2.0) * place / 128.0);
    vec3 blades = grazing(grass, place / 2.0 + 0.5 * patches.ba).rgb * 2.0;

    float row = floor(cover.y);
    float across = cover.x * (0.6 + 0.9 * chance(vec2(row, 3.0))) + 7.0 * chance(vec2(row, 9.0));
    vec4 crop = CROPS[int(chance(vec2(floor(across), row)) * 8.0)];
    vec2 to_border = (0.5 - abs(fract(vec2(across, cover.y)) - 0.5)) * vec2(150.0, 260.0);
    float tilled = smoothstep(1.2, 2.6, min(to_border.x, to_border.y) + patches.r)
        * smoothstep(24.0, 25.5, cover.z + 2.0 * patches.g) * fading(-0.02, -0.005, cover.w);
    float rows = 0.22 * stripes(cover.x * 130.0, 0.2) + 0.35 * stripes(cover.x * 9.0, 0.02);
    vec3 field = crop.rgb * (1.05 - crop.a * rows) * (0.65 + 0.5 * broad.g + 0.2 * patches.r);

    float dryness = smoothstep(0.35, 0.75, 0.6 * patches.r + 0.4 * broad.b + 0.12 * fading(4.0, 10.0, cover.z));
    vec3 meadow = mix(vec3(0.062, 0.104, 0.028), vec3(0.150, 0.152, 0.058), dryness) * (0.7 + 0.6 * patches.g);
    vec3 albedo = mix(meadow * blades, field * mix(vec3(blades.g), vec3(1.0), 0.4), tilled);
    albedo = mix(albedo, vec3(0.022, 0.034, 0.013) * blades, smoothstep(0.0, 0.015, cover.w) * smoothstep(12.0, 19.0, cover.z));

    vec3 up = normalize(normal);
    colour = vec4(hazed(albedo * diffuse_light(position, up, sunniness(position, up)), position), 1.0);
}
