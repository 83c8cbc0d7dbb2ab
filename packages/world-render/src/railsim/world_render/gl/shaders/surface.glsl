// How every surface is lit. A fragment shader describes its material and calls `shaded`:
//
//     Surface surface = matte(albedo, normal);
//     surface.roughness = 0.4;                      // and whatever else differs
//     colour = vec4(shaded(surface, position), 1.0);
//
// The result has sun, moon, sky, lamps, shadows, wetness, snow and haze in it, in linear light.
// `position` is relative to the camera. Do not paint snow or wetness into the albedo; do paint the
// season, from `day_of_year`, `autumn` and `winter` of frame.glsl, which also has `wind`, `time`
// and `darkness`. Make a Surface only with `matte`, so that new fields get their defaults.
#include "light.glsl"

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
    vec3 shadow_offset;  // from `position` to where shadows are looked up, for flat cards
};

Surface matte(vec3 albedo, vec3 normal) {
    return Surface(albedo, normal, 1.0, 0.0, vec3(0.0), 1.0, 0.0, 1.0, 1.0, 0.0, vec3(0.0));
}

// Sky above, a dark band of trees, and the ground; rough surfaces blur them together.
vec3 surroundings(vec3 direction, float roughness) {
    float blur = 0.03 + roughness * roughness;
    vec3 sky = mix(sky_colour(direction), skylight, roughness);
    return mix(0.6 * ground_bounce(), sky, smoothstep(-blur, blur, direction.y - 0.02));
}

vec3 shaded(Surface surface, vec3 position) {
    vec3 n = surface.normal;
    float roughness = clamp(surface.roughness, 0.08, 1.0);
    float range = length(position);
    vec3 view = -position / range;
    float to_view = clamp(dot(n, view), 0.0, 1.0);
    float sun = sunniness(position + surface.shadow_offset, n);

    vec3 light = diffuse_light(position, n, sun) * surface.occlusion + 0.4 * surface.translucency * sunlight * sun;
    light += vec3(1.0, 0.88, 0.7) * cab_light * (0.5 + 0.3 * n.y + 0.3 * to_view) * fading(1.6, 3.2, range);
    vec3 reflectance = mix(vec3(0.04 * (1.0 - pow(roughness, 4.0))), surface.albedo, surface.metallic);
    float alpha_squared = pow(roughness, 4.0);
    float aligned = max(dot(n, normalize(view + sun_direction)), 0.0);
    float spread = aligned * aligned * (alpha_squared - 1.0) + 1.0;
    float highlight = min(0.25 * alpha_squared / (spread * spread), 60.0) * max(dot(n, sun_direction), 0.0);
    vec3 fresnel = mix(reflectance, vec3(1.0), pow(1.0 - to_view, 5.0) * (1.0 - roughness) * (1.0 - roughness));
    vec3 lit = surface.albedo * (1.0 - 0.85 * surface.metallic) * light + reflectance * highlight * sun * sunlight
        + fresnel * surroundings(reflect(-view, n), roughness) + surface.emission;
    return hazed(lit, position);
}
