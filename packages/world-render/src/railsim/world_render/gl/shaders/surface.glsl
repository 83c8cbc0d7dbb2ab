// How every surface is lit. A fragment shader describes its material and calls `shaded`:
//
//     Surface surface = matte(albedo, normal);
//     surface.roughness = 0.4;                      // and whatever else differs
//     colour = vec4(shaded(surface, position), 1.0);
//
// The result has sun, moon, sky, lamps, shadows, wetness, snow and haze in it, in linear light.
// `position` is relative to the camera. Do not paint snow or wetness into the albedo; do paint the
// season, from `day_of_year`, `autumn` and `winter` of frame.glsl, which also has `wind`, `time`
// and `darkness`. Water and paving use `colour = mirroring(surface, position)` instead.
// Make a Surface only with `matte`, so that new fields get their defaults.
#include "light.glsl"
#include "roofs.glsl"

struct Surface {
    vec3 albedo;         // linear
    vec3 normal;         // of unit length, with any bumps
    float roughness;     // as in glTF; still water is 0.05
    float metallic;
    vec3 emission;       // about 1 for a lit window; beyond that it blooms
    float occlusion;     // the share of the sky's light that arrives: 1 in the open
    float translucency;  // the share of sunlight that shines through from behind: 0.4 for leaves
    float takes_snow;    // 1 for ground and roofs; 0 for water and the running face of a rail
    float takes_water;   // 1 for what darkens and shines in rain; 0.3 for grass and leaves
    float puddles;       // 1 where rain may stand, as on roads and platforms
    float patchiness;    // of snow and puddles; 0 for upright cards, and for what moves
    vec3 shadow_offset;  // from `position` to where shadows are looked up, for flat cards
};

Surface matte(vec3 albedo, vec3 normal) {
    return Surface(albedo, normal, 1.0, 0.0, vec3(0.0), 1.0, 0.0, 1.0, 1.0, 0.0, 1.0, vec3(0.0));
}

// Rings that spread from drops on standing water, as a slope.
vec2 ripples(vec2 place) {
    vec2 cell = floor(place * 3.0), within = fract(place * 3.0) - 0.5;
    float age = fract(1.3 * time + 7.0 * dither(mod(cell, 64.0) * 17.0)), radius = length(within) + 1e-4;
    float ring = (radius - 0.45 * age) * 14.0;
    return within / radius * ring * exp(-ring * ring) * (1.0 - age);
}

// `open` is how much of the weather gets there.
Surface weathered(Surface surface, vec3 position, float open) {
    vec3 place = position + wrapped_eye;
    vec2 grain = textureLod(weather_map, place.xz / 64.0, log2(length(position) * pixel_angle * 16.0)).ba;
    grain = mix(vec2(0.5), grain, surface.patchiness);

    float wet = wetness * open * surface.takes_water;
    float pool = surface.puddles * smoothstep(0.95, 0.99, surface.normal.y) * smoothstep(0.0, 0.05, grain.x + 0.48 * wet - 1.0);
    // Water fills the pores of what is rough, and so darkens it.
    surface.albedo *= 1.0 - wet * ((0.42 + 0.2 * surface.puddles) * surface.roughness + 0.2 * pool) * (1.0 - surface.metallic);
    float film = wet * (0.5 + 0.36 * surface.puddles) * (0.75 + 0.25 * surface.normal.y);
    surface.roughness *= (1.0 - film) * (1.0 - 0.9 * pool);
    vec2 slope = vec2(0.0);
#ifdef SUN_SHADOWS
    slope = ripples(place.xz) * 0.35 * rainfall * fading(8.0, 25.0, length(position));
#endif
    surface.normal = mix(surface.normal, vec3(slope.x, 1.0, slope.y), pool);

    // Thin snow is a dusting with a few drifts, and lies first on what is level.
    float lying = snow_cover * open * surface.takes_snow * smoothstep(0.15, 0.75, surface.normal.y);
    float snow = smoothstep(-0.14, 0.14, 1.1 * lying - 0.12 - 0.45 * grain.x - 0.45 * grain.y) * min(6.0 * lying, 1.0);
    snow = mix(smoothstep(0.18, 0.95, lying), snow, 0.45 / (1.0 + length(position) / 60.0));
    surface.albedo = mix(surface.albedo, vec3(0.80, 0.82, 0.86) * (0.68 + 0.3 * grain.x + 0.26 * grain.y), snow);
    surface.normal = normalize(surface.normal + snow * vec3(0.7 * (grain.x - 0.5), 0.25, 0.7 * (grain.y - 0.5)));
    surface.roughness = mix(surface.roughness, 0.85, snow);
    surface.metallic *= 1.0 - snow;
    surface.translucency *= 1.0 - snow;
    return surface;
}

// The sky above, a dark band of trees, and the ground; rough surfaces blur them together.
vec3 surroundings(vec3 direction, float roughness) {
    float blur = 0.015 + roughness * roughness;
    vec3 sky = mix(0.5 * (horizon + zenith), zenith, clamp(2.5 * direction.y - 0.6, -1.0, 1.0));
    float trees = 0.03;
#ifdef SUN_SHADOWS
    float cloud = smoothstep(0.0, 0.8, cloudiness(direction.xz * cloud_base / (abs(direction.y) + 0.12), 2.5));
    sky = mix(sky_colour(direction), 0.8 * horizon + 0.12 * light_on_clouds, cloud * (1.0 - overcast));
    trees += 0.025 * sin(23.0 * direction.x + 2.0 * sin(17.0 * direction.z));
#endif
    return mix(0.6 * ground_bounce(), mix(sky, skylight, roughness), smoothstep(-blur, blur, direction.y - trees));
}

// For what is solid and may be level and wet. A negative alpha tells volume.frag how much of the
// things round about it is to mirror.
vec4 mirroring(Surface surface, vec3 position) {
    float range = length(position);
    vec3 view = -position / range;
    float in_cab = indoors * fading(2.6, 3.2, range);
    float open = 1.0 - underground;
#ifdef WEATHERED
    vec3 probe = position + surface.shadow_offset + 0.45 * surface.normal + vec3(0.0, 0.25, 0.0);
    open = open_above(probe);
    float exposed = open;
#ifdef SUN_SHADOWS
    open = 0.2 * (open + open_above(probe + vec3(1.1, 1.2, 0.5)) + open_above(probe + vec3(-0.5, 1.2, 1.1))
        + open_above(probe + vec3(-1.1, 1.2, -0.5)) + open_above(probe + vec3(0.5, 1.2, -1.1)));
    // A railing is no roof.
    exposed = max(exposed, smoothstep(0.4, 0.6, open));
#endif
    surface = weathered(surface, position, exposed * (1.0 - in_cab));
#endif
    // With the camera in a tunnel, all is dark but what is known to lie outside, or is far off.
    float is_known = fading(60.0, 100.0, range) * step(1e-6, roofs_scale) * (1.0 - in_cab);
    float daylit = 1.0 - 0.985 * underground * mix(fading(150.0, 400.0, range), 1.0 - open, is_known);
    float sky_share = surface.occlusion * (0.45 + 0.55 * open) * daylit;

    vec3 n = surface.normal;
    float roughness = clamp(surface.roughness, 0.07, 1.0), smoothness = 1.0 - roughness;
    float to_view = clamp(dot(n, view), 0.0, 1.0), to_sun = dot(n, sun_direction);
    vec3 sun = sunlight * sunniness(position + surface.shadow_offset, n) * daylit;

    float backlit = max(-dot(view, sun_direction), 0.0);
    float shining_through = surface.translucency * (0.3 + 0.4 * max(-to_sun, 0.0) + 0.9 * backlit * backlit * backlit);
    vec3 glints;
    vec3 light = ambient_light(n) * sky_share + lamplight(position, n, roughness, glints) * (0.5 + 0.5 * surface.occlusion)
        + sun * (max(to_sun, 0.0) + shining_through * vec3(1.0, 1.0, 0.6)) * (0.55 + 0.45 * surface.occlusion);
    light += vec3(1.0, 0.88, 0.7) * cab_light * (0.5 + 0.3 * n.y + 0.3 * to_view) * fading(1.6, 3.2, range);

    // What is quite rough stands for soil and foliage, whose own shadows swallow the sheen.
    vec3 reflectance = mix(vec3(0.04 * min(4.0 * smoothness, 1.0)), surface.albedo, surface.metallic);
    float glancing = (1.0 - to_view) * (1.0 - to_view);
    vec3 fresnel = mix(reflectance, vec3(1.0), glancing * glancing * (1.0 - to_view) * smoothness * smoothness);
    vec3 mirrored = fresnel * surroundings(reflect(-view, n), roughness) * sky_share
        + reflectance * (highlight(n, view, sun_direction, roughness) * sun + glints);
    vec3 lit = surface.albedo * (1.0 - 0.85 * surface.metallic) * light + mirrored + surface.emission;
    float mirror = fresnel.g * fading(0.2, 0.45, roughness) * smoothstep(0.9, 0.97, n.y);
    return vec4(hazed(lit, position), -8.0 * mirror);
}

vec3 shaded(Surface surface, vec3 position) {
    return mirroring(surface, position).rgb;
}
