// A tile's maps, and the colours of what grows, for the ground and the herbs on it alike.
#include "frame.glsl"
#include "records.glsl"
uniform sampler2D noise;
uniform sampler2D parcels;  // crop, seed, direction of the furrows
uniform sampler2D cover;    // shares of field, woodland, water and paving; a road is half paved
uniform sampler2D crops;
uniform vec2 tile_centre;
const int SEEDS = 15;
const float TRAMLINE_SPACING = 21.0;

struct Crop {
    vec3 leaves;
    float closure;  // the share of the soil that it hides
    vec3 tips;
    float height;
    float rows;     // their spacing, 0 for a sward
    float herb;     // its cell in the atlas
    float tramlines;
    vec2 across;    // at right angles to the rows
    float luck;
};

// The maps have a texel to spare on each side.
vec2 on_map(vec2 on_tile) {
    float side = float(textureSize(cover, 0).x);
    return 0.5 + on_tile / 512.0 * (side - 2.0) / side;
}

Crop crop_at(vec2 uv) {
    vec3 parcel = texelFetch(parcels, ivec2(uv * vec2(textureSize(parcels, 0))), 0).rgb * 255.0;
    int first = 3 * (int(parcel.r + 0.5) * SEEDS + int(parcel.g + 0.5) % SEEDS);
    vec4 leaves = record(crops, first), tips = record(crops, first + 1), more = record(crops, first + 2);
    float angle = parcel.b * (3.14159265 / 255.0), luck = fract(parcel.g * 0.618);
    vec3 tone = (0.85 + 0.3 * luck) * vec3(0.9 + 0.25 * fract(parcel.g * 0.377), 1.0, 1.0);
    return Crop(leaves.rgb * tone, leaves.a, tips.rgb * tone, tips.a, more.x, more.y, more.z, vec2(sin(angle), cos(angle)), luck);
}

// Two scales of noise, turned against each other, so that no repeat shows.
vec4 broad_noise(vec2 place) { return textureLod(noise, place / 1024.0, 0.0); }
vec2 patch_place(vec2 place) { return mat2(2.0, 1.0, -1.0, 2.0) * place / 128.0; }

float vigour(vec4 broad, vec4 patches) {
    return 0.58 + 0.6 * broad.g + 0.24 * patches.r;
}

// Rough grass is fresh in May, dries through the summer and is dun in winter.
vec3 rough_grass(vec4 broad, vec4 patches) {
    float spring = smoothstep(75.0, 115.0, day_of_year) * fading(150.0, 220.0, day_of_year);
    float dryness = smoothstep(0.3, 0.8, 0.55 * patches.r + 0.45 * broad.b - 0.12 * spring + 0.1 * autumn + 0.25 * winter);
    vec3 dry = mix(vec3(0.155, 0.15, 0.058), vec3(0.15, 0.122, 0.066), max(winter, 0.5 * autumn));
    return mix(vec3(0.066, 0.108, 0.028), dry, dryness) * (0.72 + 0.56 * patches.g);
}

// From a sprayer's nearer wheel track, in metres.
float to_tramline(float across) {
    return abs(fract(across / TRAMLINE_SPACING) - 0.5) * TRAMLINE_SPACING - 0.95;
}
