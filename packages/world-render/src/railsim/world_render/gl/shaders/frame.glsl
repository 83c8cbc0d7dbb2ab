// What every pass knows about the frame. Positions are relative to the camera, with Y up.
layout(std140) uniform Frame {
    mat4 view_projection;
    mat4 shadow_near;
    mat4 shadow_far;
    vec3 camera_right;        float lens_width;
    vec3 camera_up;           float lens_height;
    vec3 camera_back;         float pixel_angle;
    vec3 sun_direction;       float shadow_texel;  // 0 without shadows
    vec3 sunlight;            float darkness;
    vec3 skylight;            float cloud_cover;
    vec3 zenith;              float haze_density;
    vec3 horizon;             float view_distance;
    vec3 sunward_glow;        float cab_light;
    vec3 headlight_position;  float headlight_power;
    vec3 headlight_direction; float time;
    vec3 wrapped_eye;         float texture_taps;  // the camera, modulo the period of all textures
    vec3 wind;                float gustiness;     // m/s, the way it blows; 0 to 1
    float day_of_year;        float autumn;        // these and the rest from 0 to 1
    float winter;             float wetness;
    float snow_cover;         float rainfall;
};

// 1 up to `near` and 0 from `far`. `smoothstep` with its edges swapped is undefined.
float fading(float near, float far, float value) {
    return 1.0 - smoothstep(near, far, value);
}

vec3 sky_colour(vec3 direction) {
    float height = max(direction.y, 0.0);
    float sunward = max(dot(direction, sun_direction), 0.0);
    float clear = height / (height + 0.17) * 1.17;
    sunward *= sunward;
    return mix(horizon, zenith, clear) + sunward_glow * sunward * sunward * (1.0 - 0.8 * clear);
}

float haze(float range) {
    float thinned = exp(-range * haze_density);
    return 1.0 - thinned * fading(0.62 * view_distance, view_distance, range);
}

vec3 hazed(vec3 colour, vec3 position) {
    float range = length(position);
    return mix(colour, sky_colour(position / range), haze(range));
}
