// What every pass knows about the frame; gl/uniforms.py fills it in. Positions are relative to
// the camera, with Y up. Shares such as `darkness`, `autumn` and `wetness` run from 0 to 1.
layout(std140) uniform Frame {
    mat4 view_projection;
    mat4 sun_space;                                // X and Y in metres, Z a depth in the shadow maps
    vec4 cascades[3];                              // centre in sun space, 1 / radius, metres a texel
    vec3 camera_right;        float lens_width;
    vec3 camera_up;           float lens_height;
    vec3 camera_back;         float pixel_angle;
    vec3 sun_direction;       float shadow_texel;  // at night the moon's; 0 without shadows
    vec3 sunlight;            float darkness;      // at night the moon's
    vec3 skylight;            float cloud_cover;
    vec3 zenith;              float overcast;
    vec3 horizon;             float view_distance;
    vec3 haze_colours;        float haze_density;  // the density's factor for each colour; 1 / m
    vec3 true_sun;            float cab_light;
    vec3 light_on_clouds;     float cloud_base;
    vec3 headlight_position;  float headlight_power;
    vec3 headlight_direction; float time;
    vec3 wrapped_eye;         float texture_taps;  // the camera, modulo the period of all textures
    vec3 wind;                float gustiness;     // m/s, the way it blows
    vec3 eye_in_clouds;       float ground_level;  // the camera, as the drifting clouds see it
    vec3 roofs_centre;        float roofs_scale;   // 1 / radius; 0 without a map of roofs
    vec3 flash_direction;     float flash;         // of lightning
    vec2 jitter;              vec2 depth_terms;    // in clip space; 1 / distance from a depth
    vec2 sun_bearing;         float indoors;       float underground;
    float day_of_year;        float autumn;        float winter;      float wetness;
    float snow_cover;         float rainfall;      float mist;        float lamp_count;
    float drape_opacity;      float drape_lift;    float draped;      float sleeper_reach;  // up to where they are models
    vec4 lamps[48];                                // position and reach, then colour, for each
};
uniform sampler2D sky_table;

const float PI = 3.14159265;

// 1 up to `near` and 0 from `far`. `smoothstep` with its edges swapped is undefined.
float fading(float near, float far, float value) {
    return 1.0 - smoothstep(near, far, value);
}

float luminance(vec3 colour) {
    return dot(colour, vec3(0.2126, 0.7152, 0.0722));
}

// From 0 to 1, and as unlike its neighbours as can be (Jimenez's interleaved gradient noise).
float dither(vec2 pixel) {
    return fract(52.9829 * fract(dot(pixel, vec2(0.0671106, 0.00583715))));
}

// Without clouds. Below the horizon it stays as it is there.
vec3 sky_colour(vec3 direction) {
    float sunward = dot(direction.xz, sun_bearing) * inversesqrt(dot(direction.xz, direction.xz) + 1e-8);
    vec2 place = sqrt(max(vec2(0.5 - 0.5 * sunward, direction.y), vec2(0.0, 0.012)));
    return textureLod(sky_table, (place * 31.0 + 0.5) / 32.0, 0.0).rgb + flash * vec3(0.16, 0.17, 0.24);
}

// The land ends at the view distance, so by then the haze must be complete.
float within_view(float range) {
    return fading(0.62 * view_distance, view_distance, range);
}

float haze(float range) {
    return 1.0 - exp(-range * haze_density) * within_view(range);
}

vec3 hazed(vec3 colour, vec3 position) {
    float range = length(position);
    vec3 clear = exp(-range * haze_density * haze_colours) * within_view(range);
    vec3 air = sky_colour(position / range) * (1.0 - underground * fading(100.0, 500.0, range));
    // The glare round the sun builds up over many kilometres of air.
    air /= 1.0 + 0.6 * clear.g * max(luminance(air) / luminance(horizon) - 1.0, 0.0);
    return mix(air, colour, clear);
}
