#include "light.glsl"
#include "grazing.glsl"
uniform sampler2D noise;
uniform sampler2D grass;
uniform sampler2D stones;
uniform sampler2D land_use;  // sRGB, multiplied by alpha
in vec3 position;
in vec3 normal;
in vec4 cover;  // field coordinates, distance from the track, woodland
in vec4 works;  // distance from a tunnel, height over its floor, depth of earthworks, invented share
in vec2 on_tile;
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

    vec3 up = normalize(normal);
    float untouched = fading(0.3, 1.0, works.z) * smoothstep(0.93, 0.96, up.y);
    float row = floor(cover.y);
    float across = cover.x * (0.6 + 0.9 * chance(vec2(row, 3.0))) + 7.0 * chance(vec2(row, 9.0));
    vec4 crop = CROPS[int(chance(vec2(floor(across), row)) * 8.0)];
    vec2 to_border = (0.5 - abs(fract(vec2(across, cover.y)) - 0.5)) * vec2(150.0, 260.0);
    float tilled = smoothstep(1.2, 2.6, min(to_border.x, to_border.y) + patches.r)
        * smoothstep(24.0, 25.5, cover.z + 2.0 * patches.g) * fading(-0.02, -0.005, cover.w)
        * untouched * works.w;
    float rows = 0.22 * stripes(cover.x * 130.0, 0.2) + 0.35 * stripes(cover.x * 9.0, 0.02);
    vec3 field = crop.rgb * (1.05 - crop.a * rows) * (0.65 + 0.5 * broad.g + 0.2 * patches.r);

    float dryness = smoothstep(0.35, 0.75, 0.6 * patches.r + 0.4 * broad.b + 0.12 * fading(4.0, 10.0, cover.z));
    vec3 meadow = mix(vec3(0.062, 0.104, 0.028), vec3(0.150, 0.152, 0.058), dryness) * (0.7 + 0.6 * patches.g);
    vec3 albedo = mix(meadow * blades, field * mix(vec3(blades.g), vec3(1.0), 0.4), tilled);
    float wooded = smoothstep(0.0, 0.015, cover.w) * smoothstep(12.0, 19.0, cover.z) * works.w;
    albedo = mix(albedo, vec3(0.022, 0.034, 0.013) * blades, wooded);

    vec4 mapped = texture(land_use, on_tile);
    vec3 paint = pow(mapped.rgb / max(mapped.a, 0.004), vec3(2.2));
    float painted = smoothstep(0.25, 0.75, mapped.a) * smoothstep(7.0, 10.0, cover.z) * fading(1.0, 2.5, works.z);
    float water = painted * smoothstep(0.0, 0.02, paint.b - paint.g);
    paint *= (0.7 + 0.4 * broad.g + 0.25 * patches.r) * mix(blades.g, 1.0, 0.4);
    albedo = mix(mix(albedo, paint, painted), vec3(0.015, 0.028, 0.026), water);

    // Gravel lies on the formation, and rock shows where the slope is too steep for soil.
    float stone = texture(stones, place / 4.0).r;
    float gravel = fading(2.5, 5.0, cover.z + 2.0 * patches.b - 0.5);
    albedo = mix(albedo, vec3(0.17, 0.15, 0.115) * (0.65 + stone), 0.8 * gravel);
    float strata = texture(noise, vec2((place.x + place.y) / 64.0, (position.y + wrapped_eye.y) / 8.0)).r;
    float rock = fading(0.70, 0.78, up.y + 0.25 * (patches.g - 0.5));
    albedo = mix(albedo, vec3(0.20, 0.175, 0.14) * (0.35 + strata + 0.4 * stone), rock);

    // The mouth of a tunnel; its portal hides the rim.
    if (works.x < 4.6 && works.y > 0.3 && works.y < 8.8) discard;

    vec3 lit = albedo * diffuse_light(position, up, sunniness(position, up));
    vec3 ray = normalize(position);
    float glance = 1.0 - abs(ray.y);
    vec3 mirrored = sky_colour(normalize(vec3(ray.x, abs(ray.y) + 0.1 + 0.1 * patches.a, ray.z)));
    lit += water * mirrored * (0.08 + 0.4 * pow(glance, 5.0));
    colour = vec4(hazed(lit, position), 1.0);
}
