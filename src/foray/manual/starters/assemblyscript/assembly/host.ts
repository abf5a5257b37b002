/** How much more fuel the bot may burn in this tick. */
// @ts-ignore: TypeScript has no decorators on functions.
@external("foray", "fuel_left")
export declare function fuelLeft(): i64;
