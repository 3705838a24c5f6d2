// Large print takes room from the felt. This sees to it that no card is ever the smaller for it.
import { arrange } from "./seating.js";

/** @typedef {import("./seating.js").Room} Room */

/**
 * In large print the faces give way to the cards. Where that isn't enough, both prints use the smaller card.
 * @param {Room} room
 * @param {Room} inOtherPrint the same screen, were large print switched the other way
 */
export function arrangeForPrint(room, inOtherPrint) {
  const [usualRoom, largeRoom] = room.isLargePrint ? [inOtherPrint, room] : [room, inOtherPrint];
  const usual = arrange(usualRoom);
  const large = arrange({ ...largeRoom, wantedCard: usual.card });
  if (room.isLargePrint) return large;
  return usual.card <= large.card ? usual : arrange({ ...usualRoom, largestCard: large.card });
}
