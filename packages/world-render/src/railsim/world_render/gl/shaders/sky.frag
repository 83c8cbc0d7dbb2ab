#include "frame.glsl"
uniform sampler2D noise;
in vec2 screen;
out vec4 colour;

float cloud_density(vec2 place) {
    return 0.68 * texture(noise, place / 16384.0).r + 0.24 * texture(noise, place / 4096.0).g
        + 0.08 * texture(noise, place / 1024.0).b;
}

float stars(vec3 direction) {
    vec3 cell = floor(direction * 90.0);
    vec3 luck = fract(sin(cell * mat3(127.1, 311.7, 74.7, 269.5, 183.3, 246.1, 113.5, 271.9, 124.6)) * 4375.85);
    float gap = length(direction - normalize(cell + 0.25 + 0.5 * luck)) / pixel_angle;
    return pow(fract(luck.x * 91.0 + luck.y * 57.0), 70.0) * 0.3 * exp(-1.5 * gap * gap);
}

void main() {
    vec3 direction = normalize(
        camera_right * screen.x * lens_width + camera_up * screen.y * lens_height - camera_back);
    vec3 sky = sky_colour(direction);
    float sunward = max(dot(direction, sun_direction), 0.0);
    vec3 light = sky + sunlight * (30.0 * smoothstep(0.99993, 0.99997, sunward) + 0.35 * pow(sunward, 400.0));
    if (darkness > 0.7) light += stars(direction) * (darkness - 0.7) / 0.3 * smoothstep(0.0, 0.2, direction.y);

    // One lit sheet of cloud, bent down towards the horizon.
    float range = 1700.0 / (max(direction.y, 0.0) + 0.07);
    vec2 place = wrapped_eye.xz + direction.xz * range + vec2(5.0, 2.0) * time;
    float threshold = mix(0.66, 0.28, cloud_cover);
    float density = cloud_density(place);
    float cover = smoothstep(threshold, threshold + 0.09, density);
    float thickness = smoothstep(threshold + 0.02, threshold + 0.26, density);
    float lit = clamp(0.6 + 7.0 * (density - cloud_density(place + (sun_direction.xz - direction.xz) * 170.0)), 0.0, 1.0);
    vec3 cloud = mix(skylight, horizon, 0.6) * (1.0 - 0.33 * thickness) + sunward_glow * 0.25 * sunward
        + sunlight * 0.36 * lit * (1.0 - 0.6 * thickness);
    float clearness = exp(-range * haze_density * 0.3) * smoothstep(0.005, 0.09, direction.y);
    colour = vec4(mix(light, cloud, cover * clearness), 1.0);
}
