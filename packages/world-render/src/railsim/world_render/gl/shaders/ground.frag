#include "surface.glsl"
#include "grazing.glsl"
#include "land_use.glsl"
#include "stripes.glsl"
uniform sampler2D grass;
uniform sampler2D stones;
in vec3 position;
in vec3 normal;
in vec3 works;  // distance from open track and from a tunnel, and height over the tunnel's floor
in vec2 on_tile;
out vec4 colour;

vec3 field(Crop crop, vec3 blades, float grain, float flatness) {
    float across = dot(on_tile + tile_centre, crop.across), blur = fwidth(across);
    float rows = max(crop.rows, 0.1), sown = step(0.1, crop.rows);
    // Seen at a flat angle, plants hide the soil between their rows.
    float gaps = (1.0 - crop.closure) * mix(1.0, 0.35, flatness * smoothstep(0.05, 0.4, crop.height));
    float bare = stripes(across / rows, 0.5 * gaps, blur / rows);
    float wheels = mix(band(to_tramline(across), 0.24, blur), 0.045, smoothstep(1.5, 5.0, blur));
    float furrows = stripes(across / 0.7, 0.25, blur / 0.7);
    // Each pass of a drill, a mower or a combine leaves a slightly different shade.
    float passes = stripes(across / (5.0 + 3.0 * crop.luck), 0.25, blur / 6.0) - 0.5;
    vec3 soil = mix(vec3(0.105, 0.072, 0.046), vec3(0.17, 0.125, 0.08), crop.luck) * (1.2 - 0.4 * furrows) * (0.55 + 0.45 * grain);
    vec3 plants = mix(crop.leaves, crop.tips, 0.7) * mix(blades, vec3(grain), 0.6 * sown);
    plants *= 1.0 - 0.2 * sown * stripes(across / (2.0 * rows), 0.2, 0.5 * blur / rows);
    vec3 albedo = mix(plants, soil, bare);
    albedo = mix(albedo, 0.6 * mix(soil, plants, 0.3), 0.85 * wheels * crop.tramlines);
    return albedo * (1.0 + passes * mix(0.16, 0.05, smoothstep(0.1, 0.5, crop.height)) * step(0.055, crop.height + sown));
}

void main() {
    vec2 place = position.xz + wrapped_eye.xz, uv = on_map(on_tile);
    vec4 broad = broad_noise(place), patches = texture(noise, patch_place(place));
    vec4 use = textureLod(cover, uv, 0.0);
    vec3 up = normalize(normal), ray = normalize(position);
#ifdef FAR
    vec3 blades = vec3(1.0);
#else
    vec3 blades = grazing(grass, place / 2.0 + 0.5 * patches.ba).rgb * 2.0;
#endif
#if defined(FAR) || defined(LOW_DETAIL)
    float stone = 0.4 * blades.g, cracks = stone, strata = patches.b;
    vec2 waves = patches.gb - 0.5;
#else
    float stone = texture(stones, place / 2.0).r;
    vec2 on_face = vec2(place.x + place.y, position.y + wrapped_eye.y) / 64.0;
    float cracks = texture(stones, on_face * vec2(1.0, 2.0)).r, strata = texture(noise, on_face * vec2(1.0, 8.0)).r;
    vec2 waves = texture(noise, place / vec2(4.0, 8.0) + time * vec2(0.012, 0.005) + 0.6 * patches.ra).gb - 0.5;
#endif
    vec3 albedo = rough_grass(broad, patches) * blades;
    float tilled = smoothstep(0.62, 0.86, use.r + 0.2 * (patches.b - 0.5)) * smoothstep(0.9, 0.94, up.y);
    Crop crop = crop_at(uv);
    vec3 sown = field(crop, blades, 0.3 + 0.7 * blades.g, fading(0.05, 0.4, abs(dot(ray, up))));
    // A sward is never as even as a sown crop.
    albedo = mix(albedo, sown * vigour(broad, patches), tilled * (crop.rows > 0.0 ? 1.0 : 0.65));
    float wooded = smoothstep(0.35, 0.95, use.g + 0.3 * (patches.g - 0.5));
    vec3 litter = mix(vec3(0.036, 0.046, 0.018), vec3(0.085, 0.052, 0.026), clamp(patches.a - 0.45 + autumn + winter, 0.0, 1.0));
    albedo = mix(albedo, litter * blades, wooded);

    // Gravel lies on the formation, and rock shows where the slope is too steep for soil.
    float gravel = fading(2.5, 5.0, works.x + 2.0 * patches.b - 0.5);
    albedo = mix(albedo, vec3(0.12, 0.108, 0.08) * (0.65 + stone), 0.7 * gravel);
    float paved = smoothstep(0.66, 0.76, use.a);
    albedo = mix(albedo, vec3(0.15, 0.145, 0.135) * (0.55 + 0.3 * stone + 0.6 * patches.g), paved);
    float rock = fading(0.70, 0.78, up.y + 0.25 * (patches.g - 0.5));
    albedo = mix(albedo, vec3(0.2, 0.165, 0.12) * (0.1 + 0.9 * strata + 0.9 * cracks), rock);

    float shore = use.b + 0.25 * (patches.b - 0.5), water = smoothstep(0.46, 0.52, shore);
    albedo = mix(albedo, vec3(0.07, 0.06, 0.035) * (0.6 + stone), smoothstep(0.25, 0.45, shore));
    albedo = mix(albedo, mix(vec3(0.04, 0.042, 0.022), vec3(0.008, 0.018, 0.018), smoothstep(0.5, 0.95, use.b)), water);
    waves *= (0.1 + 0.02 * length(wind)) * (0.6 + 1.6 * broad.b * patches.a);

    // The mouth of a tunnel; its portal hides the rim.
    if (works.y < 4.6 && works.z > 0.3 && works.z < 8.8) discard;
    Surface surface = matte(albedo, normalize(mix(up, vec3(waves.x, 1.0, waves.y), water)));
    surface.roughness = mix(1.0, 0.14, water);
    surface.occlusion = 1.0 - 0.45 * wooded;
    surface.takes_snow = (1.0 - water) * (1.0 - 0.3 * wooded) * (0.9 + 0.1 * blades.g);
    surface.takes_water = (0.3 + 0.7 * max(paved, gravel)) * (1.0 - water);
    surface.puddles = paved;
    colour = mirroring(surface, position);
}
