// Where the clouds are: the sky draws them from this, and the ground their shadows.
#include "frame.glsl"
uniform sampler2D weather_map;  // cloud, cirrus, a coarse grain, a fine grain

const float WEATHER_PERIOD = 32768.0;

// From 0 in a gap to 1 in the heart of a cloud, over a place relative to the camera.
// With `blur`, small clouds drop out.
float cloudiness(vec2 place, float blur) {
    float rank = textureLod(weather_map, (place + eye_in_clouds.xz) / WEATHER_PERIOD, blur).r;
    float share = cloud_cover * (1.05 + 0.62 * smoothstep(0.6, 1.0, cloud_cover));
    return clamp((rank - 1.0 + share) / (0.1 + 0.7 * share), 0.0, 1.0);
}

float cloudiness(vec2 place) {
    return cloudiness(place, 0.0);
}

float cloud_shadow(vec3 position) {
    vec2 above = position.xz + sun_direction.xz * (cloud_base + 250.0 - position.y) / max(sun_direction.y, 0.12);
    return 1.0 - 0.75 * smoothstep(0.25, 0.6, cloudiness(above)) * (1.0 - overcast);
}
